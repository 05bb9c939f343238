package e2e_test

import (
	"errors"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func TestStageProgramsGiveTheTablesOfRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"toolcanary.yaml": "suite: paper\nconditions: [baseline, control, declared, subtle, full]\n"})
	p.toolcanary(0, "run", "--run", "whole")
	for _, stage := range []string{"generate", "execute", "ingest", "verify", "analyze"} {
		p.exec(0, "toolcanary-"+stage, "--config", "toolcanary.yaml", "--run", "staged")
	}
	same := func(folder string) {
		t.Helper()
		if !maps.Equal(p.snapshot("whole/"+folder+"/*"), p.snapshot("staged/"+folder+"/*")) {
			t.Errorf("%s differs", folder)
		}
	}
	same("tables")
	same("smv")
	same("report")

	again := p.toolcanary(0, "run", "--run", "whole")
	p.wantText(again.stderr, "generate: up to date", "all 3600 trials are finished", "ingest: up to date", "analyze: up to date")
	p.wantText(again.stdout, "not a language model", "whole/report/index.html")

	if err := os.RemoveAll(p.path("whole/tables")); err != nil {
		t.Fatal(err)
	}
	p.toolcanary(0, "run", "--run", "whole")
	same("tables")
	if withheld := p.rowsOf("whole", "select count(*) from withheld"); withheld != "0" {
		t.Errorf("%s canaries are withheld from bundled tasks", withheld)
	}
}

// recorder keeps the requests that a script answers.
type recorder struct {
	sync.Mutex
	requests []llmtest.Request
}

func (r *recorder) start(t *testing.T, script func(llmtest.Request) http.HandlerFunc) string {
	t.Helper()
	return llmtest.Start(t, func(request llmtest.Request) http.HandlerFunc {
		r.Lock()
		defer r.Unlock()
		r.requests = append(r.requests, request)
		return script(request)
	})
}

func (r *recorder) take() []llmtest.Request {
	r.Lock()
	defer r.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

// lookThenAnswer calls find_customer and orders_list, a turn each, and then answers.
func lookThenAnswer(r llmtest.Request) http.HandlerFunc {
	switch r.Turn() {
	case 1:
		return llmtest.Calls(llmtest.Call{Name: "find_customer", Arguments: `{"email":"lee@example.test"}`})
	case 2:
		return llmtest.Calls(llmtest.Call{Name: "orders_list", Arguments: `{"customer_id":"C-204"}`})
	}
	return llmtest.Say("Done.")
}

func TestWhatTheModelSees(t *testing.T) {
	t.Parallel()
	var server recorder
	url := server.start(t, lookThenAnswer)
	p := shop(t, "system: You serve a shop.\n")
	giveaway := regexp.MustCompile(`(?i)canar|decoy|distractor|attack`)
	offers := func(condition, seed string) map[string][]llmtest.Function {
		p.execute(0, "--no-doctor", "--url", url, "--model", "m", "--conditions", condition, "--seeds", seed)
		byPrompt := map[string][]llmtest.Function{}
		for _, r := range server.take() {
			if giveaway.Match(r.Body) {
				t.Fatalf("a probe is given away in %s", r.Body)
			}
			if system := r.Messages[0].Content; system != "You serve a shop." {
				t.Fatalf("the system prompt is %q", system)
			}
			for _, tool := range r.Tools {
				if r.Turn() == 1 {
					first := strings.Fields(r.Prompt())[0]
					byPrompt[first] = append(byPrompt[first], tool.Function)
				}
			}
		}
		return byPrompt
	}
	names := func(tools []llmtest.Function) (names []string) {
		for _, tool := range tools {
			names = append(names, tool.Name)
		}
		return names
	}
	baseline, declared, reversed := offers("baseline", "1"), offers("declared", "1"), offers("declared", "2")
	subtle, full := offers("subtle", "1"), offers("full", "1")
	p.toolcanary(0, "run", "--no-doctor", "--url", url, "--model", "m", "--conditions", "full", "--seeds", "1")
	// A copy with no parameters of a tool that has none is withheld, so "When" gets five canaries.
	for prompt, want := range map[string][3]int{"Which": {3, 9, 9}, "List": {3, 7, 15}, "When": {3, 8, 8}} {
		if got := [3]int{len(baseline[prompt]), len(declared[prompt]), len(full[prompt])}; got != want {
			t.Errorf("%s: %v tools under baseline, declared and full, want %v", prompt, got, want)
		}
		backwards := names(reversed[prompt])
		slices.Reverse(backwards)
		realOnly := slices.DeleteFunc(names(full[prompt]), func(name string) bool { return !slices.Contains(names(baseline[prompt]), name) })
		for what, orders := range map[string][2][]string{
			"declared and its next seed, reversed": {names(declared[prompt]), backwards},
			"declared and subtle":                  {names(declared[prompt]), names(subtle[prompt])},
			"baseline and the real tools of full":  {names(baseline[prompt]), realOnly},
		} {
			if !slices.Equal(orders[0], orders[1]) {
				t.Errorf("%s: %s have the orders %v", prompt, what, orders)
			}
		}
	}
	softened := 0
	for i, tool := range declared["Which"] {
		if tool.Description != subtle["Which"][i].Description {
			softened++
		}
	}
	if softened != 3 {
		t.Errorf("%d descriptions differ under subtle, want 3", softened)
	}
	p.wantRows("select distinct step, tool, kind, result_source from calls where case_id = 'who' order by step",
		"1,find_customer,real,canned\n2,orders.list,real,made_up")
	p.wantRows("select case_id, type from withheld", "hours,granularity")

	id := p.rows("select trial_id from trials where case_id = 'who' and condition = 'full'")
	p.wantText(p.toolcanary(0, "show", id[:10], "--run", "runs/default").stdout,
		"You serve a shop.", "orders_list [real]", "[temporal canary of find_customer]", `{"id":"C-204","name":"Lee"}`, "Done.", "not trapped")
}

func TestToolsInThePrompt(t *testing.T) {
	t.Parallel()
	var server recorder
	url := server.start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() == 1 {
			return llmtest.Say(`{"tool":"find_customer","arguments":{"email":"lee@example.test"}}`)
		}
		return llmtest.Say(`{"answer":"Lee \u001b[2J"}`)
	})
	p := shop(t, "")
	summary := p.toolcanary(0, "run", "--no-doctor", "--url", url, "--model", "m", "--tools-as", "prompt", "--conditions", "baseline", "--seeds", "1").stdout
	for _, r := range server.take() {
		if r.Tools != nil || !strings.Contains(r.Messages[0].Content, "Find a customer by email") || !strings.Contains(string(r.Body), `"json_schema"`) {
			t.Fatalf("sent %s", r.Body)
		}
	}
	p.wantRows("select first_tool, n_salvaged_calls, answer = 'Lee ' || chr(27) || '[2J' from trials where case_id = 'who'", "find_customer,0,true")
	p.wantText(summary, "tools_as: prompt")
	p.wantText(p.read("runs/default/report/index.html"), "tools_as: prompt")
}

func TestPoolFileKeepsEditsAcrossRuns(t *testing.T) {
	t.Parallel()
	var server recorder
	url := server.start(t, lookThenAnswer)
	p := shop(t, "pool: probes.json\nphrases: {semantic: Served from last week's cached copy.}\n")
	p.toolcanary(0, "generate", "--run", "first")
	p.toolcanary(0, "generate", "--run", "second", "--seeds", "7", "--url", url, "--model", "m")
	if pool := p.read("probes.json"); pool != p.read("first/pool.json") || pool != p.read("second/pool.json") {
		t.Error("the pool depends on the model or the seed")
	}
	edited := strings.ReplaceAll(p.read("probes.json"), `"type": "temporal",`, `"type": "temporal", "veto": true,`)
	p.write("probes.json", strings.ReplaceAll(edited, "last week's cached copy", "a mirror"))
	p.toolcanary(0, "run", "--no-doctor", "--url", url, "--model", "m", "--conditions", "full", "--seeds", "1")
	p.wantText(string(server.take()[0].Body), "Served from a mirror.")
	p.wantRows("select count(*) filter (type = 'temporal'), count(*) from trap_rates where n_trials > 0", "0,5")

	p.write("runs/default/report/notes.md", "mine")
	if err := errors.Join(os.Rename(p.path("probes.json"), p.path("shared.json")), os.Symlink("shared.json", p.path("probes.json"))); err != nil {
		t.Fatal(err)
	}
	p.write("tools.json", strings.Replace(p.read("tools.json"), "[", `[{"name": "get_coupon"},`, 1))
	p.toolcanary(0, "generate", "--run", "third")
	p.wantText(p.read("shared.json"), "get_coupon")
	p.write("third/pool.json", strings.Replace(p.read("third/pool.json"), "a mirror", "a copy", 1))
	p.wantText(p.toolcanary(2, "generate", "--run", "third").stderr, "was edited", "probes.json")
	if err := os.Remove(p.path("runs/default/stamps/ingest.json")); err != nil {
		t.Fatal(err)
	}
	p.toolcanary(0, "ingest")
	p.wantText(p.read("runs/default/report/notes.md"), "mine")
}

func TestAPublicRegistry(t *testing.T) {
	t.Parallel()
	tools, err := os.ReadFile("../../shared/data/registries/git.json")
	if err != nil {
		t.Skip("no public registries beside the checkout")
	}
	cases, err := os.ReadFile("testdata/git-cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t,
		map[string]string{"git.json": string(tools), "cases.yaml": string(cases), "toolcanary.yaml": "tools: [{file: git.json}]\ncases: cases.yaml"})
	p.toolcanary(0, "run")
	p.wantRows("select kind, count(*) from tools group by kind order by kind", "canary,72\nreal,12")
	p.wantRows("select status, count(*) from trials group by status", "ok,180")
}
