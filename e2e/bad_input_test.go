package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/llm/llmtest"
)

func deadURL() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL + "/v1"
}

func TestBadInputExits2BeforeAnyTrial(t *testing.T) {
	t.Parallel()
	const sources = "tools: [{file: tools.json}]\ncases: cases.yaml\n"
	for name, test := range map[string]struct {
		file, content string
		args, want    []string
	}{
		"missing config": {args: []string{"--config", "nope.yaml"}, want: []string{"nope.yaml: no such file", "Check the path"}},
		"missing tools": {file: "toolcanary.yaml", content: "tools: [{file: gone.json}]\ncases: cases.yaml",
			want: []string{"gone.json: no such file"}},
		"broken YAML": {file: "cases.yaml", content: "- id: a\n  prompt: 'open\n",
			want: []string{"cases.yaml:2:", "broken YAML", "close every quote"}},
		"unknown key": {file: "toolcanary.yaml", content: sources + "seed: [1]", want: []string{"toolcanary.yaml:3:1", `Did you mean "seeds"`}},
		"duplicate tool": {file: "tools.json", content: "[{\"name\":\"a\"},\n{\"name\":\"a\"}]",
			want: []string{"tools.json:2:", `duplicate tool name "a"`, "tools.json:1:"}},
		"duplicate case": {file: "cases.yaml", content: strings.Repeat("- {id: a, prompt: p, correct: find_customer}\n", 2),
			want: []string{"cases.yaml:2:", `duplicate case id "a"`}},
		"unknown tool": {file: "cases.yaml", content: "- {id: a, prompt: p, correct: find_custmer}",
			want: []string{"cases.yaml:1:31", `Did you mean "find_customer"`}},
		"prompt cut by #": {file: "cases.yaml", content: "- id: a\n  prompt: Close ticket #5120 now\n  correct: find_customer",
			want: []string{"cases.yaml:2:", "in quotes"}},
		"impossible args": {file: "cases.yaml", content: "- {id: a, prompt: p, correct: {tool: find_customer, args: {email: [a]}}}",
			want: []string{"no valid call", "string"}},
		"no tools":  {file: "tools.json", content: `{"tools": []}`, want: []string{"tools.json:1:", "empty"}},
		"no cases":  {file: "cases.yaml", content: "[]", want: []string{"cases.yaml:1:", "empty"}},
		"no models": {file: "toolcanary.yaml", content: sources + "models: []", want: []string{"toolcanary.yaml:3:", "empty"}},
		"dead URL": {file: "toolcanary.yaml", content: sources + "models: [{baseline: bm25}, {name: m, url: '" + deadURL() + "'}]",
			want: []string{`model "m" at http`, "Start the server"}},
		"unset key": {args: []string{"--url", deadURL(), "--model", "m", "--api-key-env", "UNSET_KEY"},
			want: []string{"UNSET_KEY does not hold a key"}},
		"URL without model":      {args: []string{"--url", deadURL()}, want: []string{"--url and --model"}},
		"unknown condition":      {args: []string{"--conditions", "ful"}, want: []string{"--conditions", `Did you mean "full"`}},
		"unknown flag":           {args: []string{"--sedes", "1"}, want: []string{"sedes", "--help"}},
		"bad shard":              {args: []string{"--shard", "0/4"}, want: []string{"--shard", "from 1 to n"}},
		"zero limit":             {args: []string{"--limit-requests", "0"}, want: []string{"--limit-requests", "above 0"}},
		"cost without a price":   {args: []string{"--url", deadURL(), "--model", "m", "--limit-cost", "1"}, want: []string{"price: {input"}},
		"filter matches nothing": {args: []string{"--cases", "who,huors"}, want: []string{"--cases", `Did you mean "hours"`}},
		"stray argument":         {args: []string{"config.yaml"}, want: []string{"--config FILE"}},
		"someone's folder":       {file: "runs/default/notes.txt", content: "mine", want: []string{"is not a run", "Nothing was written"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := shop(t, "")
			if test.file != "" {
				p.write(test.file, test.content)
			}
			p.wantText(p.toolcanary(2, append([]string{"run"}, test.args...)...).stderr, test.want...)
			if _, err := os.Stat(p.path("runs/default/events")); err == nil {
				t.Error("trials were run")
			}
		})
	}
}

func TestAConfigMayNotContradictFinishedTrials(t *testing.T) {
	t.Parallel()
	p := shop(t, "models: [{name: m, baseline: bm25}]\n")
	p.toolcanary(0, "run")
	state := func() map[string]string { return p.tree("runs/default") }
	before := state()
	for _, edit := range []struct{ file, old, new, want string }{
		{"cases.yaml", "When does", "At what time does", `was: "When does the store open?"`},
		{"cases.yaml", "name: Lee", "name: Li", "results"},
		{"cases.yaml", "id: hours", "id: opening", "the case is gone"},
		{"tools.json", "opening hours", "hours", "the description of get_store_hours"},
		{"toolcanary.yaml", "models:", "plant: all\nmodels:", "its tools"},
		{"toolcanary.yaml", "models:", "system: Be terse.\nmodels:", `now: "Be terse."`},
		{"toolcanary.yaml", "baseline: bm25", "baseline: random", "its model's settings"},
	} {
		original := p.read(edit.file)
		p.write(edit.file, strings.Replace(original, edit.old, edit.new, 1))
		p.wantText(p.toolcanary(2, "run").stderr, "contradicts", edit.want, "--run NEW_DIR")
		p.write(edit.file, original)
		if diff := cmp.Diff(before, state()); diff != "" {
			t.Fatalf("%s changed the run:\n%s", edit.new, diff)
		}
	}

	// What only scoring reads may change, and costs no trial.
	p.write("cases.yaml", strings.Replace(p.read("cases.yaml"), "id: hours", "id: hours\n  first: [find_customer]", 1))
	p.wantText(p.toolcanary(0, "run").stderr, "all 27 trials are finished")
	p.wantRows("select distinct category from trials where case_id = 'hours' and condition = 'baseline'", "wrong-tool")
}

func TestAServerThatIgnoresToolsIsCaught(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		tokens := fmt.Sprint(len(fmt.Sprint(r.Messages)) / 4)
		return llmtest.Status(200, `{"choices":[{"message":{"content":"No idea."}}],"usage":{"prompt_tokens":`+tokens+`}}`)
	})
	p := shop(t, "")
	p.wantText(p.toolcanary(2, "run", "--url", url, "--model", "m").stderr, "never sees the tools", "--tools-as prompt")
	if events, _ := filepath.Glob(p.path("runs/default/events/*")); events != nil {
		t.Errorf("trials were recorded: %v", events)
	}
}

func TestStagesRefuseStaleInput(t *testing.T) {
	t.Parallel()
	p := shop(t, "")
	p.wantText(p.toolcanary(2, "execute").stderr, "no run here")
	p.toolcanary(0, "run", "--seeds", "1")
	p.toolcanary(0, "generate", "--seeds", "1,2")
	p.toolcanary(0, "execute")
	p.wantText(p.exec(2, "toolcanary-analyze").stderr, "toolcanary ingest")
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"seeds: [4]\n")
	p.wantText(p.toolcanary(2, "execute", "--config", "toolcanary.yaml").stderr, "toolcanary generate")
	p.write("runs/default/pool.json", p.read("runs/default/pool.json")+" ")
	p.wantText(p.toolcanary(2, "execute").stderr, "pool.json: has changed")
}
