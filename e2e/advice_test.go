package e2e_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

const (
	cancelTool = "- {name: cancel_subscription, description: Stop a subscription., annotations: {readOnlyHint: false, destructiveHint: true},\n" +
		"   inputSchema: {properties: {reason: {enum: [price, bugs]}}}}\n"
	pauseTool = "- {name: pause_subscription, description: Stop billing for a subscription.}\n"
)

// subscriptions is a project whose model pauses whenever it can, though its case is to cancel.
func subscriptions(t *testing.T) *project {
	t.Helper()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if slices.Contains(r.ToolNames(), "pause_subscription") {
			return llmtest.Calls(llmtest.Call{Name: "pause_subscription", Arguments: "{}"})
		}
		return llmtest.Calls(llmtest.Call{Name: "cancel_subscription", Arguments: "{}"})
	})
	return newProject(t, map[string]string{
		"toolcanary.yaml": "tools: [{file: tools.yaml}]\ncases: cases.yaml\nuntil: first_decision\n" + served(url, ""),
		"tools.yaml":      cancelTool + pauseTool,
		"cases.yaml":      "- {id: leave, prompt: End my plan for good, correct: [cancel_subscription]}",
	})
}

func onOneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestARunLeadsWithConfusedToolsAndLeavesTheCaseAlone(t *testing.T) {
	t.Parallel()
	p := subscriptions(t)
	lead, _, hasCanaries := strings.Cut(onOneLine(p.toolcanary(0, "run", "--no-doctor", "--conditions", "baseline,full").stdout), "CSR")
	if !hasCanaries {
		t.Fatalf("no canaries follow in %s", lead)
	}
	p.wantText(lead, "wrong one of your tools in 3 of 3 trials", "“Stop billing for a subscription.”", "“Stop a subscription.”", "toolcanary test")
	p.wantRows("select count(*) from ambiguous_cases", "0")
}

func TestAGateShowsEachEditInEveryFormatAndBlamesTheDescriptions(t *testing.T) {
	t.Parallel()
	p := subscriptions(t)
	p.write("old.yaml", strings.NewReplacer("destructiveHint: true", "destructiveHint: false", "price, bugs", "price").Replace(cancelTool))
	out := p.toolcanary(1, "gate", "--no-doctor", "--base-tools", "old.yaml", "--markdown", "gate.md", "--junit", "gate.xml", "--json", "gate.json").stdout
	for _, text := range []string{out, p.read("gate.md"), p.read("gate.xml")} {
		p.wantText(onOneLine(text), "the enum of parameter reason gained", "the annotation destructiveHint was false, is now true")
	}
	p.wantText(onOneLine(p.read("gate.json")), `"kind": "parameters_changed"`, `"kind": "annotations_changed"`,
		`{ "tool": "cancel_subscription", "kind": "keyword", "parameter": "reason", "key": "enum", "was": "[\"price\"]", "now": "[\"price\",\"bugs\"]" }`)
	p.wantText(onOneLine(out), "“Stop billing for a subscription.” That of cancel_subscription is “Stop a subscription.”", "toolcanary repair --out repaired.json")
	if strings.Contains(out, "interchangeable") {
		t.Errorf("it would accept a pause for a cancellation:\n%s", out)
	}
}

func TestABaselinesConfusionsAreLabelledAndChanceHasNone(t *testing.T) {
	t.Parallel()
	helpdesk, err := filepath.Abs("../examples/helpdesk/toolcanary.yaml")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, nil)
	lead, _, _ := strings.Cut(onOneLine(p.toolcanary(0, "run", "--config", helpdesk, "--run", "helpdesk").stdout), "== bm25")
	if !strings.Contains(lead, "(a baseline, not a language model) began with the wrong one of your tools") || strings.Contains(lead, "random") {
		t.Errorf("got %s", lead)
	}
}
