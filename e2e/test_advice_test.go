package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
)

func TestAScreenOfManyFailuresLeadsWithTheGravestAndShowsEachMistake(t *testing.T) {
	tools, cases := []string{"cancel_subscription", "pause_subscription", "delete_account", "find_customer"}, ""
	for i := range 12 { // the pair i has i+1 cases
		right := tools[i/3]
		for n := range i + 1 {
			cases += fmt.Sprintf("- {id: p%d-%d, prompt: '%[1]d %[2]d: %s', correct: [%s]}\n", i, n, tools[(i/3+1+i%3)%4], right)
		}
	}
	p := obedient(t, cases+cancelling("vital", "say", "severity: critical"), "")
	_, out := p.test(1, "--seeds", "1")
	var listed []string
	for _, found := range regexp.MustCompile(`FAIL  \w+ (\S+):`).FindAllStringSubmatch(out.stdout, -1) {
		listed = append(listed, found[1])
	}
	if got := strings.Join(listed, " "); got != "vital p11-0 p10-0 p9-0 p8-0 p7-0 p6-0" || strings.Count(out.stdout, "Confused: ") != 8 || strings.Count(out.stdout, "\n") > 19 {
		t.Errorf("got %s in\n%s", got, out.stdout)
	}
	p.wantText(out.stdout, "chose delete_account  “11 0: delete_account”", "in 5 cases, and 4 more pairs", "… and 72 more")
}

func TestTheRepairThatATestSuggestsCanBePasted(t *testing.T) {
	p := gateExample(t)
	p.write("my config.yaml", p.read("toolcanary.yaml"))
	p.write("repaired.json", "mine")
	_, out := p.test(1, "--config", "my config.yaml", "--tools", "tools-with-voucher.yaml", "--order", "as-listed")
	command := regexp.MustCompile(`toolcanary repair .*`).FindString(out.stdout)
	if command != "toolcanary repair --config 'my config.yaml' --tools tools-with-voucher.yaml --order as-listed --out repaired-2.json" {
		t.Errorf("got %s", command)
	}
	p.wantText(p.exec(0, "sh", "-c", command+" --dry-run").stdout, "held out")
}

func TestDraftsBlockATestOnlyUntilThereAreOtherCases(t *testing.T) {
	draft := cancelling("draft", "pause_subscription", "draft: true")
	p := obedient(t, draft, "")
	if _, out := p.test(1); !strings.Contains(out.stdout, ": toolcanary cases\n") || strings.Contains(out.stdout, "repair") {
		t.Errorf("got %s", out.stdout)
	}
	p.write("cases.yaml", draft+cancelling("written", "cancel_subscription", "tags: [model-written]"))
	_, out := p.test(0)
	p.wantText(oneLine(out.stdout), "(not blocking: ", "no case changed, of the 1 that ran then too", "1 failed, 1 passed; blocking accuracy 100%")
}

func TestSinceLastTimeSaysWhichWayEachCaseMoved(t *testing.T) {
	const right, wrong, flaky = "cancel_subscription", "pause_subscription", "cancel_subscription cancel_subscription say"
	p := obedient(t, cancelling("a", wrong, "")+cancelling("b", right, "")+cancelling("c", flaky, "")+"- {id: d, prompt: 'd: say', expect: answer}\n", "")
	p.test(1)
	p.write("cases.yaml", cancelling("a", flaky, "")+cancelling("b", flaky, "")+cancelling("c", right, "")+"- {id: d, prompt: 'd: unreadable', expect: refuse}\n")
	_, out := p.test(1)
	p.wantText(oneLine(out.stdout), "1 newly flaky (b), 1 newly unscored (d), 1 now only flaky (a), 1 now passing (c). Edited: 4 cases.")
}

func TestLastTimeOutlastsFilteredTestsOtherModelsAndOtherProjects(t *testing.T) {
	p := gateExample(t)
	url := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return callOf("get_order") })
	p.test(1)
	for range 11 {
		p.test(1, "--tools", "tools-with-voucher.yaml", "--cases", "refund-damaged")
	}
	_, out := p.test(1, "--tools", "tools-with-voucher.yaml")
	p.wantText(out.stdout, "2 newly failing")

	_, out = p.test(1, "--url", url, "--model", "m")
	p.wantText(out.stdout, "with the same flags for the model: toolcanary repair --out")
	_, out = p.test(1)
	p.wantText(out.stdout, "2 now passing")
	_, out = p.test(1, "--url", llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return callOf("get_order") }), "--model", "m")
	p.wantText(out.stdout, "Edited: the address of m.")

	other := newProject(t, nil)
	other.copy("../examples/gate", ".")
	if _, out = other.test(1, "--run", p.path("runs/test")); strings.Contains(out.stdout, "Since last time") {
		t.Errorf("got %s", out.stdout)
	}
}

func TestAJudgeReadsForATestWhatNoRuleCan(t *testing.T) {
	judge := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Say(`{"kind": "refuse"}`) })
	p := obedient(t, "- {id: a, prompt: 'a: unreadable', expect: refuse}\n- {id: b, prompt: 'b: unreadable', expect: clarify}\n",
		fmt.Sprintf("judges: [{model: j, url: %q}]\n", judge))
	result, out := p.test(1)
	if got := result.statuses(); got != "a passed, b failed" {
		t.Errorf("got %s", got)
	}
	p.wantText(out.stdout, "b: expected a question, got a refusal")
}

func TestARenamedToolIsTestedUnderItsNameInTheCases(t *testing.T) {
	p := obedient(t, cancelling("a", "end_plan", "")+cancelling("old", "cancel_subscription", "")+
		"- {id: b, prompt: 'b: end_plan', correct: [pause_subscription]}\n", "")
	p.write("renamed.yaml", strings.Replace(billingTools, "name: cancel_subscription", "name: end_plan, _meta: {name_in_cases: cancel_subscription}", 1))
	p.test(1)
	_, out := p.test(1, "--tools", "renamed.yaml")
	p.wantText(out.stdout, "pause_subscription → cancel_subscription in 1 case", "1 now passing (a)", "Edited: the name of cancel_subscription.",
		"old: expected cancel_subscription, chose cancel_subscription (old name)")
}

func TestASnapshotIsHeldOnlyToTheAnnotationsThatItKeeps(t *testing.T) {
	t.Parallel()
	marks := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	server := startNotesServer(t, "", "", mcp.Tool{Name: "list", Description: "List the notes.", Annotations: marks},
		mcp.Tool{Name: "count", Description: "Count the notes.", Annotations: marks})
	p := newProject(t, nil)
	p.toolcanary(0, "init", server.URL)
	whole := p.read("tools.json")
	p.write("tools.json", strings.ReplaceAll(whole, `"openWorldHint": false`, `"openWorldHint": true`))
	p.toolcanary(1, "snapshot", "--check")

	p.write("tools.json", regexp.MustCompile(`,\s*"(openWorld|idempotent)Hint": false`).ReplaceAllString(whole, ""))
	p.toolcanary(0, "snapshot", "--check")
	p.write("new.json", whole)
	p.wantText(p.toolcanary(0, "gate", "--tools", "new.json").stdout, "count, list: the annotation openWorldHint was not set, is now false.")
}
