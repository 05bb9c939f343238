package e2e_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/tree"
)

// gateResult is the part of the JSON output that these tests read.
type gateResult struct {
	Outcome, Base, Run string
	Changes            []struct{ Kind, Name string }
	Comparisons        []struct {
		Metrics []struct{ Name, Verdict string }
		Cases   []struct {
			ID   string
			Flip struct{ Fails bool }
		}
	}
}

func (r gateResult) failing() (ids []string) {
	for _, c := range r.Comparisons[0].Cases {
		if c.Flip.Fails {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func gateExample(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	p := newProject(t, nil)
	p.copy("../examples/gate", ".")
	return p
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestGateExampleFailsAndThenPasses(t *testing.T) {
	p := gateExample(t)
	out := p.toolcanary(1, "gate", "--base-tools", "tools.yaml", "--tools", "tools-with-voucher.yaml",
		"--markdown", "out/pr.md", "--junit", "out/junit.xml", "--json", "out/gate.json")
	for _, report := range []string{oneLine(out.stdout), p.read("out/pr.md")} {
		p.wantText(report, "Failed", "2 blocking cases went to issue_voucher (new)", "got issue_voucher (new) in place of refund_payment",
			"Added issue_voucher", "a built-in baseline, not a language model", "The control case cancel-plain did not move")
	}
	result, stolen := decode[gateResult](t, p.read("out/gate.json")), []string{"refund-charged-twice", "refund-damaged"}
	if !strings.HasPrefix(out.stdout, "Cost: 210 trials") || !slices.Equal(result.failing(), stolen) || strings.Contains(p.read("out/gate.json"), "null") {
		t.Errorf("%v fail in:\n%s", result.failing(), out.stdout)
	}
	var junit struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Failure *struct{} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(p.read("out/junit.xml")), &junit); err != nil {
		t.Fatal(err)
	}
	var failed []string
	for _, c := range junit.Cases {
		if c.Failure != nil {
			failed = append(failed, c.Name)
		}
	}
	if want := []string{"verdict", "case " + stolen[0], "case " + stolen[1]}; !slices.Equal(failed, want) || junit.Failures != len(want) {
		t.Errorf("JUnit has %d failures: %v", junit.Failures, failed)
	}
	// Without the reruns, two cases of 32 are too few to see.
	p.wantText(oneLine(p.toolcanary(0, "compare", "--base", result.Base, "--run", result.Run).stdout),
		"from 96.9% to 90.6%", "2 cases got worse, which may be noise")

	// The same command, once the description is mended in place.
	p.write("tools-with-voucher.yaml", p.read("tools-with-voucher-fixed.yaml"))
	fixed := []string{"gate", "--base-tools", "tools.yaml", "--tools", "tools-with-voucher.yaml"}
	p.wantText(oneLine(p.toolcanary(0, append(fixed, "--strict")...).stdout), "within the margin of 10 points", "No case covers the new tool issue_voucher")
	fixed = append(fixed, "--margin", "0.05")
	p.wantText(oneLine(p.toolcanary(0, fixed...).stdout), "Passed, but undecided", "About 59 cases")
	p.wantText(p.toolcanary(1, append(fixed, "--strict")...).stdout, "Cost: 210 trials", "Failed under --strict")
}

func TestGateKeepsTheRegistryAndTheReviewFileUnderOtherConditions(t *testing.T) {
	p := gateExample(t)
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"distractors: review.yaml\n")
	p.toolcanary(0, "generate", "--conditions", "permission")
	review := p.read("review.yaml")
	out := p.toolcanary(1, "gate", "--tools", "tools-with-voucher.yaml", "--conditions", "permission")
	if p.wantText(oneLine(out.stdout), "condition baseline: 2 blocking cases went to issue_voucher", "condition permission"); p.read("review.yaml") != review {
		t.Error("the review file was rewritten")
	}
}

func TestGateOnCasesThatNameTheNewTool(t *testing.T) {
	p := gateExample(t)
	cases := strings.Replace(p.read("cases.yaml"), `7712.", correct: [refund_payment]`, `7712.", forbidden: [issue_voucher], correct: [refund_payment]`, 1)
	p.write("cases.yaml", cases+"- {id: voucher, prompt: Create a gift voucher of 20 euros., correct: [issue_voucher]}\n")
	gate := func(status int, tools string, flags ...string) string {
		return oneLine(p.toolcanary(status, append([]string{"gate", "--base-tools", "tools.yaml", "--tools", tools}, flags...)...).stdout)
	}
	p.wantText(gate(1, "tools-with-voucher.yaml"), "refund-damaged (major) forbids issue_voucher", "2 blocking cases went to issue_voucher")
	p.wantText(gate(0, "tools-with-voucher-fixed.yaml"), "compared on the 34 that they share", "100% on 1 major case with no base, and must reach 80.0%")
	p.wantText(gate(0, "tools-with-voucher-fixed.yaml", "--cases", "voucher,stock-*"), "compared on the 4 that they share")
}

func TestGateRefusesBadUsageBeforeItWrites(t *testing.T) {
	p := gateExample(t)
	p.write("broken.yaml", "- name: [")
	p.write("fewer.yaml", strings.Split(p.read("tools.yaml"), "- name: search_help")[0])
	for flags, want := range map[string]string{
		"":                          "--base-tools OLD",
		"--base-tools missing.json": "missing.json",
		"--base-tools broken.yaml":  "broken.yaml:1",
		"--base-tools tools.yaml --tools fewer.yaml":  "search_help",
		"--base-tools tools.yaml --format html":       "junit",
		"--base-tools tools.yaml --margin 10":         "0.1 is 10 points",
		"--base-tools tools.yaml --json .":            "is a folder",
		"--base-tools tools.yaml --json a --junit a":  "another format",
		"--base-tools fewer.yaml --cases help-search": "the base has none of the cases",
	} {
		p.wantText(p.toolcanary(2, append([]string{"gate"}, strings.Fields(flags)...)...).stderr, want)
	}
	p.wantText(p.toolcanary(0, "gate", "--base-tools", "tools.yaml", "--dry-run", "--url", "http://127.0.0.1:1/v1", "--model", "m").stdout,
		"210 trials: about 210 requests")
	if _, err := os.Stat(p.path("runs")); err == nil {
		t.Error("something was written")
	}
}

// scriptedDesk has ten cases, each of which names its tool last. The new registry adds a tool called thief.
func scriptedDesk(t *testing.T, config string, script func(r llmtest.Request, right string) http.HandlerFunc) *project {
	t.Helper()
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		words := strings.Fields(r.Prompt())
		return script(r, words[len(words)-1])
	})
	var cases string
	for i := range 10 {
		cases += fmt.Sprintf("- {id: c%d, prompt: Task %[1]d needs %s, correct: [%[2]s]}\n", i, []string{"read", "write"}[i%2])
	}
	const tools = "- {name: read, description: Reads.}\n- {name: write, description: Writes.}\n"
	return newProject(t, map[string]string{
		"old.yaml": tools, "new.yaml": tools + "- {name: thief, description: Does it all.}\n", "cases.yaml": cases,
		"toolcanary.yaml": fmt.Sprintf("tools: [old.yaml]\ncases: cases.yaml\nmodels: [{name: scripted, url: %q, retries: 0, concurrency: 1}]\n%s",
			url, config),
	})
}

func callOf(tool string) http.HandlerFunc {
	return llmtest.Calls(llmtest.Call{Name: tool, Arguments: "{}"})
}

func TestGateInterleavesAndResumesWithinOneLimit(t *testing.T) {
	var (
		mu    sync.Mutex
		sides []bool // whether each request with a whole registry had the new one
		asked int
	)
	p := scriptedDesk(t, "conditions: [full]\narms: [verify]\ncache: replies\n", func(r llmtest.Request, right string) http.HandlerFunc {
		mu.Lock()
		defer mu.Unlock()
		isNew := slices.Contains(r.ToolNames(), "thief")
		if asked++; len(r.Tools) > 1 {
			sides = append(sides, isNew)
		}
		if len(r.Tools) > 3 || r.Turn() > 1 {
			t.Errorf("turn %d, with %v", r.Turn(), r.ToolNames())
		}
		if isNew && strings.Contains(r.Prompt(), "3") {
			return callOf("thief")
		}
		return callOf(right)
	})
	requests := func() int {
		mu.Lock()
		defer mu.Unlock()
		return asked
	}
	gate := []string{"gate", "--tools", "new.yaml", "--no-doctor", "--junit", "junit.xml"}
	out := p.toolcanary(3, append(gate, "--limit-requests", "70")...)
	if p.wantText(out.stdout+p.read("junit.xml"), "Incomplete", `errors="1"`, `failures="0"`); requests() != 70 {
		t.Errorf("%d requests under a limit of 70", requests())
	}
	// A side may begin one trial more than the other, whose own request may not have arrived yet.
	// The three trials of the control case, which are not counted here, may come at another time on each side.
	const mostAhead = 2 + 3
	sent := map[bool]int{}
	for _, isNew := range sides {
		if sent[isNew]++; sent[isNew]-sent[!isNew] > mostAhead {
			t.Fatalf("the registries did not take turns: %v", sides)
		}
	}
	p.wantText(oneLine(p.toolcanary(1, gate...).stdout), "1 blocking case went to thief (new), and fresh repeats confirm it: c3.")
	// Ten cases and the control case on two sides, and 36 reruns.
	if requests() != 60+6+36 {
		t.Errorf("%d requests", requests())
	}
}

func TestAFinishedGateAsksTheModelAgain(t *testing.T) {
	var spoiled atomic.Bool
	p := scriptedDesk(t, "seeds: [1]\ncache: replies\n", func(r llmtest.Request, right string) http.HandlerFunc {
		if spoiled.Load() && slices.Contains(r.ToolNames(), "thief") {
			return callOf("thief")
		}
		return callOf(right)
	})
	gate := func(status int) gateResult {
		return decode[gateResult](t, p.toolcanary(status, "gate", "--tools", "new.yaml", "--no-doctor", "--format", "json").stdout)
	}
	first := gate(0)
	verdict := filepath.Join(filepath.Dir(first.Run), "verdict.json")
	// As if it had been killed just before its verdict.
	if err := os.Remove(p.path(verdict)); err != nil {
		t.Fatal(err)
	}
	spoiled.Store(true)
	second := gate(1)
	spoiled.Store(false)
	if third := gate(0); third.Run == second.Run || third.Run == first.Run {
		t.Errorf("the gates ran in %s, %s and %s", first.Run, second.Run, third.Run)
	}
	p.wantText(p.read(verdict), `"outcome": "undecided"`)
	p.wantText(oneLine(p.toolcanary(1, "compare", "--base", second.Base, "--run", second.Run).stdout), "from 100% to 0")
}

func TestAGateWhoseRepliesCannotBeScoredFails(t *testing.T) {
	p := scriptedDesk(t, "seeds: [1]\n", func(llmtest.Request, string) http.HandlerFunc {
		return llmtest.Say("ご注文の番号を教えてください。")
	})
	p.write("cases.yaml", "- {id: vague, prompt: 注文を取り消して, expect: clarify}")
	out := p.toolcanary(1, "gate", "--tools", "new.yaml", "--no-doctor")
	p.wantText(oneLine(out.stdout), "Failed: what should block was not tested", "went untested on scripted: vague", "could not be scored: 1 before, 1 now")
}

func TestAChangeCannotWeakenItsOwnGate(t *testing.T) {
	p := gateExample(t)
	config, cases := p.read("toolcanary.yaml"), p.read("cases.yaml")
	p.write("base.yaml", strings.Replace(config, "cases.yaml", "base-cases.yaml", 1))
	p.write("base-cases.yaml", cases)
	gate := []string{"gate", "--base-config", "base.yaml", "--tools", "tools-with-voucher.yaml"}
	for keys, want := range map[string]string{"sample: 3": "sample falls to 3", "seeds: [1]": "from 3 to 1", "  margin: 0.5": "gate.margin"} {
		p.write("toolcanary.yaml", config+keys)
		p.wantText(p.toolcanary(2, gate...).stderr, want, "--allow-weaker")
	}
	p.write("toolcanary.yaml", strings.Replace(config, "tools.yaml", "tools-with-voucher.yaml, except: [issue_voucher]", 1))
	p.wantText(p.toolcanary(2, "gate", "--base-config", "base.yaml").stderr, "leaves out more by only or except")
	p.write("toolcanary.yaml", config+"  metrics: [task_success]")
	p.wantText(p.toolcanary(2, gate...).stderr, "task_success blocks, but no trial could measure it")
	p.write("toolcanary.yaml", config)
	p.write("cases.yaml", strings.ReplaceAll(cases, "correct: [refund_payment]", "correct: [[refund_payment, issue_voucher]]"))
	p.wantText(p.toolcanary(2, gate...).stderr, "case refund-damaged is looser in correct")
	if _, err := os.Stat(p.path("runs")); err == nil {
		t.Error("a gate that was refused wrote something")
	}
	// With one file for both sides, naming the new tool is no edit.
	p.toolcanary(0, "gate", "--tools", "tools-with-voucher.yaml", "--dry-run")

	out := p.toolcanary(0, append(gate, "--allow-weaker", "--json", "gate.json")...)
	p.wantText(oneLine(out.stdout), "under --allow-weaker", "case refund-damaged is looser in correct")
	result := decode[gateResult](t, p.read("gate.json"))
	p.toolcanary(2, "compare", "--base", result.Base, "--run", result.Run)
	p.toolcanary(0, "compare", "--base", result.Base, "--run", result.Run, "--allow-weaker")
}

func TestGateIsIncompleteUntilTheServerRecovers(t *testing.T) {
	var mended atomic.Bool
	p := scriptedDesk(t, "", func(r llmtest.Request, right string) http.HandlerFunc {
		if !mended.Load() && strings.Contains(r.Prompt(), "7") && len(r.Tools) == 3 {
			return llmtest.Says(http.StatusInternalServerError, "down")
		}
		return callOf(right)
	})
	gate := []string{"gate", "--tools", "new.yaml", "--no-doctor", "--format", "json"}
	result := decode[gateResult](t, p.toolcanary(3, gate...).stdout)
	p.wantText(result.Outcome+p.toolcanary(3, "compare", "--base", result.Base, "--run", result.Run).stdout, "incomplete", "3 trials did not finish")
	mended.Store(true)
	p.wantText(p.toolcanary(0, gate...).stderr, "Cost: 3 trials")
}

func TestGateBlamesAModelOrAPromptThroughTheControlCase(t *testing.T) {
	p := scriptedDesk(t, "", func(r llmtest.Request, right string) http.HandlerFunc {
		switch {
		case r.Model == "mute":
			return llmtest.Say("")
		case strings.Contains(r.Messages[0].Content, "Never use tools"):
			return llmtest.Say("It is done.")
		}
		return callOf(right)
	})
	config := p.read("toolcanary.yaml")
	p.write("prompt.yaml", config+"system: Never use tools.\n")
	p.write("model.yaml", strings.Replace(config, "name: scripted", "name: mute", 1))
	for file, want := range map[string][]string{
		"prompt.yaml": {"Changed the system prompt", "10 blocking cases went to an answer with no tool"},
		"model.yaml":  {"mute against scripted", "count as wrong: 0 of 30 before, 30 of 30 now"},
	} {
		report := p.toolcanary(1, "gate", "--base-config", "toolcanary.yaml", "--config", file, "--no-doctor", "--format", "markdown").stdout
		if p.wantText(report, append(want, "it regressed")...); !strings.Contains(strings.Split(report, "\n")[2], "moved too") {
			t.Errorf("the control case does not come first:\n%s", report)
		}
	}
}

func TestGateNamesThreeStolenCasesOf200(t *testing.T) {
	content, err := os.ReadFile(filepath.FromSlash("../../shared/data/registries/github.json"))
	if err != nil {
		t.Skip(err)
	}
	t.Parallel()
	registry := decode[struct{ Tools []json.RawMessage }](t, string(content)).Tools
	if len(registry) != 114 {
		t.Fatalf("github.json has %d tools", len(registry))
	}
	var cases string
	for i := range 200 {
		cases += fmt.Sprintf("- {id: case-%03d, prompt: Task %03[1]d needs %s, correct: [%[2]s]}\n",
			i, decode[struct{ Name string }](t, string(registry[i%114])).Name)
	}
	var mostTools atomic.Int64
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if len(r.Tools) > 128 {
			mostTools.Store(int64(len(r.Tools)))
			return llmtest.Says(http.StatusBadRequest, "Invalid 'tools': array too long. Expected an array with maximum length 128.")
		}
		words := strings.Fields(r.Prompt())
		if slices.Contains(r.ToolNames(), "do_anything") && slices.Contains([]string{"017", "090", "163"}, words[1]) {
			return callOf("do_anything")
		}
		return callOf(words[len(words)-1])
	})
	p := newProject(t, map[string]string{
		"old.json": string(content), "cases.yaml": cases, "toolcanary.yaml": "tools: [old.json]\ncases: cases.yaml\n",
		"new.json": tree.Compact(append(registry,
			json.RawMessage(`{"name":"do_anything","description":"Does anything on GitHub.","inputSchema":{"type":"object"}}`))),
	})
	out := p.toolcanary(1, "gate", "--base-tools", "old.json", "--tools", "new.json", "--url", url, "--model", "scripted", "--no-doctor", "--json", "gate.json")
	p.wantText(oneLine(out.stdout), "3 blocking cases went to do_anything (new), and fresh repeats confirm it: case-017, case-090, case-163.")
	result := decode[gateResult](t, p.read("gate.json"))
	if len(result.failing()) != 3 || result.Comparisons[0].Metrics[0].Verdict == "regressed" || len(result.Changes) != 1 || mostTools.Load() > 0 {
		t.Errorf("%v fail, with changes %v and a request of %d tools:\n%s", result.failing(), result.Changes, mostTools.Load(), out.stdout)
	}
}
