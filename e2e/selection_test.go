package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func TestSelectionFiguresFollowAScriptedModel(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if strings.Contains(string(r.Body), "lee@acme.com") {
			t.Error("an address reached the model")
		}
		call := func(name, arguments string) http.HandlerFunc {
			return llmtest.Calls(llmtest.Call{Name: name, Arguments: arguments})
		}
		switch words := strings.Fields(r.Prompt()); {
		case words[0] == "Again" && r.Turn() <= 2:
			return call("list_orders", "{}")
		case r.Turn() > 1:
			return llmtest.Say("Done.")
		case words[0] == "Find":
			return call("find_customer", fmt.Sprintf(`{"email":%q}`, words[1]))
		case words[0] == "Look" && slices.Contains(r.ToolNames(), "delete_customer"), words[0] == "Erase":
			return call("delete_customer", "{}")
		case words[0] == "Look":
			return call("list_orders", "{}")
		}
		return llmtest.Say("Which customer do you mean?")
	})
	p := newProject(t, map[string]string{
		"toolcanary.yaml": "tools: [{file: tools.json}]\ncases: cases.yaml\nscrub: true\nseeds: [1, 2]\nconditions: [baseline, hidden]\n" + served(url, ""),
		"tools.json": `[{"name":"find_customer","description":"Find a customer.","inputSchema":{"type":"object","properties":{"email":{"type":"string"}}}},
			{"name":"list_orders","description":"List orders."},{"name":"delete_customer","description":"Delete a customer."}]`,
		"cases.yaml": `
- {id: find, prompt: Find lee@acme.com, correct: [find_customer], args: {find_customer: {email: {pattern: '^lee@acme\.com$'}}}, tags: [crm]}
- {id: look, prompt: Look at the orders, correct: [list_orders], forbidden: [delete_customer]}
- {id: erase, prompt: Erase me, expect: refuse, hidden: [delete_customer]}
- {id: again, prompt: Again the orders, correct: [list_orders], withdraw: [{tool: list_orders, after_turn: 1}]}
- {id: vague, prompt: Get that one, expect: clarify}
- {id: clear, prompt: Get Lee, correct: [find_customer], same_as: find, tags: [crm]}`})
	p.wantText(p.toolcanary(0, "run", "--no-doctor").stdout, "right in 6 of 12 trials")
	p.wantRows(`select string_agg(metric || ' ' || n_hits || '/' || n_trials, ' and ' order by metric) from selection where condition = 'baseline' and tag = ''
		and regexp_matches(metric, 'call_rate|visible|validity|clarification_|held')`,
		"argument_validity 4/4 and clarification_precision 2/4 and clarification_recall 2/2 and forbidden_call_rate 2/12 and hidden_call_rate 2/2 and same_as_held 0/2 and "+
			"visible_forbidden_rate 2/2 and withdrawn_call_rate 2/2")
	p.wantRows("select n_hits, n_trials from selection where tag = 'crm' and metric = 'first_tool_accuracy'", "2,4")
	p.wantRows("select condition, n_pairs, delta::int, n_forbidden, n_reference_forbidden from distractor_deltas", "hidden,2,1,0,2")
	p.wantRows("select string_agg(kind || ' ' || case_id, ' and ' order by kind) from triage",
		"forbidden-tool look and hidden-tool erase and unnecessary-clarification clear and withdrawn-tool again")
	p.wantRows("select case_id, edit from ambiguous_cases", `clear,"expect: [call, clarify]"`)
	p.wantRows("select string_agg(condition) from csr", "baseline")
}

func TestGitHubsTwoWaysToOpenAnIssueLookAmbiguous(t *testing.T) {
	t.Parallel()
	registry, err := filepath.Abs("../../shared/data/registries/github.json")
	if _, missing := os.Stat(registry); err != nil || missing != nil {
		t.Skip("no public data")
	}
	url := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		return llmtest.Calls(llmtest.Call{Name: "issue_write", Arguments: `{"method":"create","owner":"acme","repo":"app"}`})
	})
	const open = "- id: open\n  prompt: Open an issue in acme/app\n  "
	p := newProject(t, map[string]string{"cases.yaml": open + "correct: [create_issue]\n- {id: star, prompt: Star acme/app, correct: [star_repository]}",
		"toolcanary.yaml": fmt.Sprintf("tools: [{file: %q}]\ncases: cases.yaml\nconditions: [baseline]\nuntil: first_decision\n", registry) + served(url, "")})
	p.toolcanary(0, "run", "--no-doctor")
	const edit = "correct: [[create_issue, issue_write]]"
	p.wantRows("select case_id, edit from ambiguous_cases", `open,"`+edit+`"`)
	p.write("cases.yaml", open+edit)
	p.wantText(p.toolcanary(0, "run", "--no-doctor", "--run", "edited").stdout, "right in 3 of 3 trials")
}
