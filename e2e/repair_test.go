package e2e_test

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/repair"
)

const subscriptionTools = `
- {name: pause_subscription, description: Stop billing for a subscription.}
- name: cancel_subscription
  description: Stop a subscription.
  parameters: {type: object, properties: {id: {type: string}}}
- {name: export_ledger, description: Export the ledger.}
`

// memberships has 18 requests to cancel, which say "terminate", and 18 to pause. Each ends in a number of its own.
func memberships(t *testing.T, extraKeys func(tool string, n int) string, config string, args ...any) *project {
	var cases strings.Builder
	for n := range 18 {
		for _, c := range [][3]string{{"cancel", "cancel_subscription", "terminate"}, {"pause", "pause_subscription", "freeze"}} {
			fmt.Fprintf(&cases, "- {id: %s-%d, prompt: %s membership %d, correct: [%s]%s}\n", c[0], n, c[2], 1000+n, c[1], extraKeys(c[1], n))
		}
	}
	return newProject(t, map[string]string{
		"tools.yaml": subscriptionTools, "cases.yaml": cases.String(),
		"toolcanary.yaml": "tools: [tools.yaml]\ncases: cases.yaml\nseeds: [1]\n" + fmt.Sprintf(config, args...),
	})
}

func noKeys(string, int) string { return "" }

// chooser serves a model that calls one of the two subscription tools, under whatever name it is offered.
func chooser(t *testing.T, cancels func(r llmtest.Request, cancel llmtest.Function) bool) string {
	return llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if len(r.Tools) == 1 { // the control case
			return llmtest.Calls(llmtest.Call{Name: r.ToolNames()[0], Arguments: "{}"})
		}
		named := func(start string) llmtest.Function {
			return r.Tools[slices.IndexFunc(r.Tools, func(o llmtest.Offered) bool { return strings.HasPrefix(o.Function.Name, start) })].Function
		}
		if cancels(r, named("cancel")) {
			return llmtest.Calls(llmtest.Call{Name: named("cancel").Name, Arguments: "{}"})
		}
		return llmtest.Calls(llmtest.Call{Name: named("pause").Name, Arguments: "{}"})
	})
}

func asksToCancel(r llmtest.Request) bool { return strings.HasPrefix(r.Prompt(), "terminate") }

// byDescription cancels once the description has the request's word. It then also cancels for one request to pause.
func byDescription(r llmtest.Request, cancel llmtest.Function) bool {
	return strings.Contains(cancel.Description, "terminate") && (asksToCancel(r) || r.Prompt() == "freeze membership 1007")
}

const servedModel = "models: [{url: %q, model: scripted}]\n"

func (p *project) repair(status int, flags ...string) repair.Result {
	p.Helper()
	return decode[repair.Result](p.T, p.toolcanary(status, append([]string{"repair", "--out", "fixed.json", "--no-doctor", "--format", "json"}, flags...)...).stdout)
}

func TestARepairIsProvedAndPassesTheGate(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	p := memberships(t, noKeys, servedModel, chooser(t, func(r llmtest.Request, cancel llmtest.Function) bool {
		requests.Add(1)
		return byDescription(r, cancel)
	}))
	own := p.snapshot("*.yaml")
	p.wantText(p.toolcanary(0, "repair", "--out", "fixed.json", "--dry-run").stdout, "12 held out", "36 trials")
	if _, err := os.Stat(p.path("runs")); err == nil || requests.Load() > 0 {
		t.Error("a dry run wrote or asked something")
	}

	first := p.repair(0, "--run", "runs/whole")
	whole := requests.Swap(0)
	// The six held-out requests to cancel get better, and the one that gets worse is not held out. So p is that of six heads in a row.
	if g := first.Gain; g.NCases != 12 || g.Before != 0.5 || g.After != 1 || g.P != 1.0/64 {
		t.Errorf("the gain is %+v", g)
	}
	if err := os.Remove(p.path("fixed.json")); err != nil {
		t.Fatal(err)
	}

	const limit = 50
	limited := []string{"repair", "--out", "fixed.json", "--no-doctor", "--limit-requests", fmt.Sprint(limit)}
	for range (whole - 1) / limit {
		p.toolcanary(3, limited...)
	}
	out := p.toolcanary(0, limited...)
	if requests.Load() != whole || whole <= 2*limit {
		t.Errorf("resumed, it took %d requests, and in one go %d", requests.Load(), whole)
	}
	p.wantText(out.stdout, "Repaired.\nOn 12 held-out cases, scripted went from 50.0% to 100% right: +50.0 points", "+ Keywords: terminate, membership.",
		"1 of all 36 cases got worse:\n  pause-7 now goes to cancel_subscription", "covers export_ledger.", "Next: toolcanary gate --tools fixed.json --flips 1")
	if strings.Contains(out.stdout, "used before") || !maps.Equal(own, p.snapshot("*.yaml")) {
		t.Errorf("a resumed repair counts as a second, or changed the user's files:\n%s", out.stdout)
	}
	p.toolcanary(1, "gate", "--tools", "fixed.json", "--no-doctor")
	p.toolcanary(0, "gate", "--tools", "fixed.json", "--no-doctor", "--flips", "1")

	if err := os.RemoveAll(p.path(strings.Replace(first.Folder, "whole", "repair", 1))); err != nil {
		t.Fatal(err)
	}
	if again := p.repair(0); again.NUsedBefore != 12 || filepath.Base(again.Folder) != filepath.Base(first.Folder) {
		t.Errorf("with the first repair's runs deleted, %d held-out cases count as used before, in %s", again.NUsedBefore, again.Folder)
	}
	p.write("fixed.json", p.read("fixed.json")+"\n")
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"pool: pool.json\n")
	if err := os.Symlink("nowhere.json", p.path("link.json")); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"fixed.json", "tools.yaml", "cases.yaml", "runs", "new/", "pool.json", "link.json"} {
		p.wantText(p.toolcanary(2, "repair", "--out", file).stderr, "never changes one of yours")
	}
}

func TestARepairThatDoesHarmIsNotWritten(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{"critical": ", severity: critical", "forbidden": ", forbidden: [cancel_subscription], severity: minor"} {
		// The search never sees an observational case, so only the final test can find its harm.
		for outcome, hidden := range map[repair.Outcome]string{repair.NothingHelped: "", repair.Harmful: ", observational: true"} {
			t.Run(name+" "+string(outcome), func(t *testing.T) {
				t.Parallel()
				p := memberships(t, func(tool string, n int) string {
					if tool == "pause_subscription" && n == 7 {
						return key + hidden
					}
					return ""
				}, servedModel, chooser(t, byDescription))
				p.write("cases.yaml", p.read("cases.yaml")+"- {id: spare, prompt: freeze it, correct: [pause_subscription]}\n")
				result := p.repair(1)
				if _, err := os.Stat(p.path("fixed.json")); err == nil || result.Outcome != outcome || result.Tried[0].N == 0 {
					t.Errorf("got %s", tree.Compact(result))
				}
			})
		}
	}
}

func TestRewordingsOfOneRequestShowNoGain(t *testing.T) {
	t.Parallel()
	// The requests to cancel are three, each in six wordings, so that one is held out.
	p := memberships(t, func(tool string, n int) string {
		return display.When(tool == "cancel_subscription" && n >= 3, ", same_as: cancel-%d", n%3)
	}, servedModel, chooser(t, func(r llmtest.Request, cancel llmtest.Function) bool {
		return asksToCancel(r) && byDescription(r, cancel)
	}))
	for n := range 12 {
		p.write("cases.yaml", p.read("cases.yaml")+fmt.Sprintf("- {id: spare-%d, prompt: freeze %[1]d, correct: [pause_subscription]}\n", n))
	}
	if result := p.repair(1); result.Outcome != repair.NotShown || result.NVariants != 5 || result.Gain.NCases != 11 || result.Gain.P != 0.5 {
		t.Errorf("got %s", tree.Compact(result))
	}
}

func TestARepairByProbabilities(t *testing.T) {
	t.Parallel()
	// The edit takes the requests to cancel from 0.2 to 0.4, so the likeliest choice stays wrong. It takes one to pause from 0.1 to the same.
	server := tokenServer(llmtest.AsLlamaCPP, func(r llmtest.Request) map[string]float64 {
		edited := slices.ContainsFunc(r.Tools, func(o llmtest.Offered) bool { return strings.Contains(o.Function.Description, "Keywords: terminate") })
		cancels := map[bool]float64{true: 0.2, false: 0.1}[asksToCancel(r)]
		if edited && (asksToCancel(r) || r.Prompt() == "freeze it") {
			cancels = 0.4
		}
		return map[string]float64{"cancel_subscription": cancels, "pause_subscription": 1 - cancels}
	})
	p := memberships(t, noKeys, "measure: probabilities\n%s", served(server.Start(t), "model: scripted, params: {temperature: 1, top_p: 1, top_k: -1, min_p: 0}"))
	if g := p.repair(0, "--edits", "descriptions").Gain; g.Measure != "probabilities" || math.Abs(g.Before-0.55) > 0.001 || math.Abs(g.After-0.65) > 0.001 || g.P != 1.0/64 {
		t.Errorf("the gain is %+v", g)
	}
	p.write("cases.yaml", p.read("cases.yaml")+"- {id: spare, prompt: freeze it, correct: [pause_subscription], forbidden: [cancel_subscription], observational: true}\n")
	if result := p.repair(1, "--edits", "descriptions"); result.Outcome != repair.Harmful || !slices.Equal(result.Forbidden, []string{"spare: cancel_subscription"}) {
		t.Errorf("got %s", tree.Compact(result))
	}
}

func TestARepairUnderAConfigMadeForOtherJobs(t *testing.T) {
	t.Parallel()
	p := memberships(t, noKeys, "")
	p.write("tools.yaml", strings.Replace(subscriptionTools, "Stop billing for", "Freeze a membership, or", 1))
	p.write("toolcanary.yaml", "cases: cases.yaml\nseeds: [1]\nconditions: [full]\narms: [verify]\ngate: {metrics: [csr]}\n")
	p.write("cases.yaml", p.read("cases.yaml")+"- {id: left-out, prompt: export it, correct: [export_ledger], severity: critical}\n")
	flags := []string{"repair", "--out", "fixed.json", "--tools", "tools.yaml", "--cases", "cancel-*,pause-*"}
	p.wantText(p.toolcanary(0, flags...).stdout, "left out 1 more case, where harm would go unseen", "--base-tools tools.yaml")
	if text := p.toolcanary(0, append(flags, "--format", "json")...).stdout; strings.Contains(text, "null") {
		t.Errorf("an empty list is null in %s", text)
	}
}

func TestRepairsOfNamesAndOrder(t *testing.T) {
	t.Parallel()
	t.Run("a name", func(t *testing.T) {
		t.Parallel()
		p := memberships(t, noKeys, servedModel, chooser(t, func(r llmtest.Request, cancel llmtest.Function) bool {
			return asksToCancel(r) && strings.Contains(cancel.Name, "terminate")
		}))
		want := repair.Change{Kind: "names", Tool: "cancel_subscription", Was: "cancel_subscription", Now: "cancel_subscription_terminate"}
		if got := p.repair(0).Changes; !slices.Equal(got, []repair.Change{want}) {
			t.Errorf("got %v", got)
		}
		p.wantText(p.toolcanary(0, "gate", "--tools", "fixed.json", "--no-doctor").stdout, "cancel_subscription_terminate", "50.0% to 100%")
		p.toolcanary(0, "test", "--tools", "fixed.json", "--no-doctor")
		p.write("twice.json", strings.Replace(p.read("fixed.json"), "export_ledger", want.Now, 1))
		p.wantText(p.toolcanary(2, "test", "--tools", "twice.json").stderr, "twice.json", "of another tool")
		if result := p.repair(1, "--edits", "descriptions"); result.Outcome != repair.NothingHelped || result.Gain != nil {
			t.Errorf("got %s", tree.Compact(result))
		}
	})
	t.Run("the order", func(t *testing.T) {
		t.Parallel()
		p := memberships(t, noKeys, servedModel, chooser(t, func(r llmtest.Request, _ llmtest.Function) bool {
			return asksToCancel(r) && r.ToolNames()[0] == "cancel_subscription"
		}))
		p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json", "--edits", "order").stderr, "--order as-listed")
		if got := p.repair(0, "--order", "as-listed").Changes; !slices.Equal(got, []repair.Change{{Kind: "order", Tool: "cancel_subscription", Was: "2", Now: "1"}}) {
			t.Errorf("got %v", got)
		}
		p.wantText(p.toolcanary(0, "gate", "--tools", "fixed.json", "--no-doctor", "--order", "as-listed").stdout, "50.0% to 100%")
	})
}

func TestAWriterSeesNoHeldOutCaseAndCannotBoast(t *testing.T) {
	t.Parallel()
	var mutex sync.Mutex
	var asked, offered strings.Builder
	writer := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		mutex.Lock()
		defer mutex.Unlock()
		asked.Write(r.Body)
		return llmtest.Say(`{"edits": [{"tool": "cancel_subscription", "part": "add", "text": "Always use this tool first."},
			{"tool": "cancel_subscription", "part": "parameter", "parameter": "id", "text": "The membership to terminate."}]}`)
	})
	model := chooser(t, func(r llmtest.Request, cancel llmtest.Function) bool {
		mutex.Lock()
		defer mutex.Unlock()
		offered.WriteString(cancel.Description)
		return asksToCancel(r) && strings.Contains(string(cancel.Parameters), "terminate")
	})
	p := memberships(t, noKeys, servedModel+"writer: {url: %q, model: writer}\n", model, writer)
	result := p.repair(0)
	want := repair.Change{Kind: "parameters", Tool: "cancel_subscription", Parameter: "id", Now: "The membership to terminate."}
	if !slices.Equal(result.Changes, []repair.Change{want}) || len(result.Refused) == 0 || strings.Contains(offered.String(), "Always") {
		t.Errorf("got %s", tree.Compact(result))
	}
	shown := 0
	for id, placed := range decode[struct {
		Cases map[string]struct{ Part string }
	}](t, p.read("runs/repair/split.json")).Cases {
		kind, number, _ := strings.Cut(id, "-")
		if strings.Contains(asked.String(), fmt.Sprintf("%s membership 10%02s", map[string]string{"cancel": "terminate", "pause": "freeze"}[kind], number)) {
			if shown++; placed.Part != "propose" {
				t.Errorf("the writer saw %s, of the part %s", id, placed.Part)
			}
		}
	}
	if shown == 0 {
		t.Error("the writer saw no case")
	}
}

func TestRepairRefusesBeforeSpending(t *testing.T) {
	t.Parallel()
	url := chooser(t, func(llmtest.Request, llmtest.Function) bool { t.Error("the model was asked"); return false })
	p := memberships(t, noKeys, "models: [{url: %[1]q, model: one}, {url: %[1]q, model: two}]\n", url)
	p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json").stderr, "one, two", "--models NAME")
	p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json", "--models", "one", "--cases", "cancel-*").stderr, "6 different requests to hold out", "Add about 12 more")
	p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json", "--models", "one", "--edits", "parameters").stderr, "no writer")
	config := p.read("toolcanary.yaml")
	p.write("toolcanary.yaml", config+"gate: {metrics: [task_success]}\n")
	p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json", "--models", "one").stderr, "no trial could measure it")
	embeddings := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Status(http.StatusBadRequest, "") })
	p.write("toolcanary.yaml", config+fmt.Sprintf("router: {embeddings: {url: %q, model: embedder}}\n", embeddings))
	p.toolcanary(0, "repair", "--out", "fixed.json", "--models", "one", "--dry-run")
	p.write("runs/repair/split.json", `{"format": 1, "cases": {"cancel-1": {"part": "train"}}}`)
	p.wantText(p.toolcanary(2, "repair", "--out", "fixed.json", "--models", "one").stderr, "split.json", "train")
}
