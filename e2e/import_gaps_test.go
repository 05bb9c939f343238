package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

const closeTicket = "The third-floor printer works again. Close the ticket about it."

// helpdeskLog is a project with the example's tools and cases, and these lines in a.jsonl.
func helpdeskLog(t *testing.T, lines ...string) *project {
	t.Helper()
	p := newProject(t, map[string]string{"a.jsonl": strings.Join(lines, "\n")})
	p.copy("../examples/helpdesk", ".")
	return p
}

// turns are a prompt and a call to each tool, with no last reply.
func turns(prompt string, tools ...string) string {
	messages := []loggedMessage{{Role: "user", Content: prompt}}
	for i, name := range tools {
		call := loggedCall{fmt.Sprint("c", i), loggedFunction{name, `{"ticket_id":5120,"action":"close"}`}}
		messages = append(messages, loggedMessage{Role: "assistant", Calls: []loggedCall{call}}, loggedMessage{Role: "tool", Content: "ok", CallID: call.ID})
	}
	return `"messages":` + tree.Compact(messages)
}

func TestNoRateIsOfOnlyTheTrialsThatWentWell(t *testing.T) {
	t.Parallel()
	whole, half := turns(closeTicket, "search_tickets", "update_ticket"), turns(closeTicket, "search_tickets")
	const latest = "What is the latest comment on ticket 5120?"
	p := helpdeskLog(t,
		`{"model":"cut",`+whole+`}`, `{"model":"cut","trial":1,`+half+`}`,
		`{"model":"judged","reward":1,`+whole+`}`, `{"model":"judged","trial":1,"reward":0,`+half+`}`,
		`{"model":"changes",`+turns(latest, "get_ticket")+`}`, `{"model":"changes","trial":1,`+turns(latest, "update_ticket")+`}`,
		`{"model":"down",`+turns(latest, "get_ticket")+`}`, `{"model":"down","trial":1,`+turns(latest)+`}`,
		`{"request":{"model":"down",`+turns(closeTicket)+`},"status":503}`,
	)
	p.toolcanary(0, "ingest", "--from", "a.jsonl", "--config", "toolcanary.yaml")
	p.toolcanary(0, "analyze")
	const rates = "SELECT DISTINCT model, n_trials, rate FROM selection WHERE tag = '' AND "
	p.wantRows(rates+"metric = 'sequence_accuracy'", "judged,2,0.5")
	p.wantRows(rates+"metric = 'unexpected_effect_rate'", "down,1,0.0")
	p.wantRows(rates+"metric = 'first_tool_accuracy' AND model = 'down'", "down,1,1.0")
	p.wantRows("SELECT n_ok, n_invalid FROM coverage WHERE model = 'down'", "1,2")
}

func TestATraceWithNoCaseMayBreakARuleThatAlsoNamesATool(t *testing.T) {
	t.Parallel()
	p := helpdeskLog(t, `{"reward":1,`+turns(closeTicket, "search_tickets")+`}`, `{"reward":1,`+turns("Who is Dana?", "find_employee")+`}`)
	p.toolcanary(0, "ingest", "--from", "a.jsonl", "--config", "toolcanary.yaml")
	p.toolcanary(0, "verify", "--property", "mixed: never (forbidden | call(find_employee))", "--property", "pure: never forbidden")
	p.wantRows("SELECT property, holds FROM verdicts WHERE property IN ('mixed', 'pure') ORDER BY 1", "mixed,\npure,true")
}

func TestCasesThatComeAfterTheirTracesGetAWarning(t *testing.T) {
	t.Parallel()
	p := helpdeskLog(t, `{`+turns(closeTicket, "search_tickets")+`}`)
	p.toolcanary(0, "ingest", "--from", "a.jsonl")
	p.wantText(p.toolcanary(0, "ingest", "--from", "a.jsonl", "--config", "toolcanary.yaml").stderr, "too late for 1 stored trace,")
}

func TestRecipesPoolNoVerdictsAndCountNoUnmarkedErrors(t *testing.T) {
	t.Parallel()
	answered := strings.TrimSuffix(turns("Sum?", "get_ticket"), "]") + `,{"role":"assistant","content":"No idea."}]}`
	p := helpdeskLog(t, `{"success":true,`+answered, `{"trial":1,`+answered)
	p.write("cases.yaml", "- {id: sum, prompt: 'Sum?', correct: [get_ticket], answer: [{contains: twelve}]}\n")
	p.toolcanary(0, "ingest", "--from", "a.jsonl", "--config", "toolcanary.yaml")
	p.wantText(p.toolcanary(0, "query", "--named", "success-by-tool", "--format", "csv").stdout, "checks,get_ticket,1,0.0", "log,get_ticket,1,1.0")
	p.wantText(p.toolcanary(0, "query", "--named", "tool-errors", "--format", "json").stdout, `"n_errors":null`)
}
