package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// madeUpWord has no digit, since repair would take that for a value and keep it out of a description.
func madeUpWord(of ...string) string {
	return strings.Map(func(r rune) rune { return rune("bdgkmprtaeiouaeo"[strings.IndexRune("0123456789abcdef", r)]) }, digest.Of(of...)[:10])
}

// scriptedScribe writes requests that share no word with their tool but a made-up one. By that it reads them, and chooses as the model under test.
func scriptedScribe(r llmtest.Request) http.HandlerFunc {
	meant := func(names []string) string {
		for _, name := range names {
			if strings.Contains(r.Prompt(), madeUpWord(name)) {
				return name
			}
		}
		return "no tool"
	}
	wanted := tree.Raw(r.Body).Node().Get("response_format").Get("json_schema").Get("schema").Get("properties")
	if name := meant(r.ToolNames()); wanted == nil && name != "no tool" {
		return llmtest.Calls(llmtest.Call{Name: name, Arguments: "{}"})
	} else if wanted == nil {
		return llmtest.Say("That is a matter of taste.")
	}
	if choices := wanted.Get("tool").Get("enum"); choices != nil {
		var names []string
		for _, choice := range choices.Items {
			names = append(names, choice.Text)
		}
		return llmtest.Say(fmt.Sprintf(`{"tool":%q,"also":"no tool"}`, meant(names)))
	}
	reply, subjects := tree.NewObject(), regexp.MustCompile(`only "(\w+)"`).FindAllStringSubmatch(r.Prompt(), -1)
	for i, slot := range wanted.Fields {
		text := "I need " + madeUpWord(r.Prompt(), slot.Key)
		if subjects != nil {
			text = "Would you do this: " + text + " " + madeUpWord(subjects[i%len(subjects)][1])
		}
		reply.Set(slot.Key, tree.NewObject().Set("request", tree.NewString(text)))
	}
	return llmtest.Say(string(reply.Raw()))
}

func TestWrittenCasesTakeTheDraftsPlaceInTheGate(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"listed.json": `[
		{"name": "list_orders", "description": "List the orders of the shop."},
		{"name": "list_invoices", "description": "List the invoices of the shop."}]`})
	p.wantText(p.toolcanary(2, "cases").stderr, "toolcanary init")
	p.toolcanary(0, "init", "listed.json")
	p.wantText(p.toolcanary(2, "cases").stderr, "no model is named", "--url and --model")
	p.wantText(p.toolcanary(2, "cases", "--per-tool", "0").stderr, "from 1 to 50")

	url, drafts := llmtest.Start(t, scriptedScribe), p.read("cases.yaml")
	p.wantText(p.toolcanary(3, "cases", "--url", url, "--model", "scribe", "--limit-requests", "2").stderr, "limit of 2 requests")
	p.wantText(p.toolcanary(0, "cases", "--url", url, "--model", "scribe").stdout,
		"Added 22 cases to cases.yaml: 16 plain requests, 1 minimal pair and 4 needing no tool.", "it needs 7 more")
	if !strings.HasPrefix(p.read("cases.yaml"), drafts) {
		t.Errorf("the drafts were changed:\n%s", p.read("cases.yaml"))
	}

	// The gate agrees on how many it needs, and the config's one model writes the rest.
	p.write("toolcanary.yaml", "tools: [tools.json]\ncases: cases.yaml\nconditions: [baseline]\nseeds: [1]\nmodels: [{url: "+url+", model: scribe}]\n")
	gate := []string{"gate", "--base-tools", "tools.json", "--no-doctor"}
	p.wantText(p.toolcanary(0, gate...).stdout, "22 blocking cases: undecided", "About 29 cases")
	more := p.toolcanary(0, "cases", "--per-tool", "11")
	p.wantText(more.stderr, "the model under test, scribe, writes")
	p.wantText(more.stdout, "Added 8 cases", "has 30", "it needs no more")
	p.wantText(p.toolcanary(0, gate...).stdout, "30 blocking cases: within")
}

func TestWrittenCasesCarryARepairThroughTheGate(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"listed.json": `[
		{"name": "list_orders", "description": "List the orders of the shop."},
		{"name": "list_invoices", "description": "List the invoices of the shop."},
		{"name": "list_refunds", "description": "List the refunds of the shop."},
		{"name": "list_parcels", "description": "List the parcels of the shop."}]`})
	p.toolcanary(0, "init", "listed.json")
	p.toolcanary(0, "test")
	p.wantText(p.toolcanary(0, "cases", "--url", llmtest.Start(t, scriptedScribe), "--model", "scribe").stdout, "minimal pair", "it needs no more")
	p.wantText(p.toolcanary(1, "test").stdout, "Confused: ", "toolcanary repair")
	p.wantText(p.toolcanary(0, "repair", "--out", "repaired.json").stdout, "Repaired.")
	p.wantText(p.toolcanary(0, "gate", "--base-tools", "tools.json", "--tools", "repaired.json").stdout, "Passed, and improved")
}
