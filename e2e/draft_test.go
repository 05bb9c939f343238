package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

// openTools is a tool list in which each tool, given as "NAME PARAMETER...", takes any value.
func openTools(tools ...string) string {
	var entries []string
	for _, tool := range tools {
		words := strings.Fields(tool)
		var properties []string
		for _, name := range words[1:] {
			properties = append(properties, fmt.Sprintf("%q:{}", name))
		}
		entries = append(entries,
			fmt.Sprintf(`{"name":%q,"description":"Does %[1]s.","inputSchema":{"type":"object","properties":{%s}}}`, words[0], strings.Join(properties, ",")))
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func TestAFailedTraceBecomesATest(t *testing.T) {
	t.Parallel()
	// The model looks the order up, and then cancels it unless it is the mended one.
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		switch last := r.Messages[len(r.Messages)-1]; {
		case last.Role == "user":
			return llmtest.Calls(llmtest.Call{Name: "get_order", Arguments: `{"id":"A-1"}`})
		case last.Content != "delivered":
			return llmtest.Say("Done.")
		case r.Model == "mended":
			return llmtest.Calls(llmtest.Call{Name: "refund_order", Arguments: `{"id":"A-1"}`})
		}
		return llmtest.Calls(llmtest.Call{Name: "cancel_order", Arguments: `{"id":"A-1"}`})
	})
	p := newProject(t, map[string]string{
		"log.jsonl": trajectory("good", 1, "user: Hello.", "assistant: Hello.") + trajectory("lee@corp.test", 0,
			"system: Be brief.", "user: I am lee@corp.test, and want my money back.", "assistant: For which order?", "user: A-1.",
			`get_order {"id":"A-1"} -> delivered`, `cancel_order {"id":"A-1"} -> Error: too late, lee@corp.test`, "assistant: Sorry."),
		"tools.json": openTools("get_order id", "cancel_order id", "refund_order id"),
		"toolcanary.yaml": fmt.Sprintf("tools: [{file: tools.json}]\ncases: cases.yaml\nconditions: [baseline]\nseeds: [1]\n"+
			"models: [{name: same, url: '%s'}, {name: mended, url: '%[1]s'}]\n", url),
	})
	p.toolcanary(0, "ingest", "--run", "runs/logs", "--from", "log.jsonl")
	unsure := p.toolcanary(0, "draft", "--run", "runs/logs", "--failed")
	p.wantText(unsure.stdout, "correct: [cancel_order] # PLACEHOLDER", "tags: [placeholder]", "imported from log.jsonl:2, reward 0")
	p.wantText(unsure.stderr, "new cases: 1", "PLACEHOLDER to fill in: 1")

	args := []string{"draft", "--run", "runs/logs", "--where", "reward < 1 -- failed", "--correct", "refund_order", "--out", "cases.yaml"}
	p.toolcanary(0, args...)
	written := p.read("cases.yaml")
	if p.toolcanary(0, args...); p.read("cases.yaml") != written || strings.Contains(written, "corp.test") || strings.Contains(written, "[placeholder]") {
		t.Errorf("drafted twice:\n%s", p.read("cases.yaml"))
	}
	p.toolcanary(0, "run")
	p.wantRows("SELECT model, first_tool, category, advisory FROM trials ORDER BY model",
		"mended,refund_order,correct,draft\nsame,cancel_order,wrong-tool,draft")
	p.wantRows("SELECT string_agg(role, ' ' ORDER BY seq), first(text ORDER BY seq) FROM events WHERE type = 'message' AND model = 'same'",
		"system user assistant user,Be brief.")

	for args, want := range map[string]string{
		"":                               "trial ids, or else",
		"--failed 12":                    "trial ids, or else",
		"--failed --step 9":              "has no step 9",
		"--failed --turn 0":              "counted from 1",
		"--failed --expect ask":          "--expect",
		"--where rewrd<1":                "--where:1: Binder",
		"xyz":                            `no trial "xyz"`,
		"--failed --out a.json":          "drafts are YAML",
		"--failed --out toolcanary.yaml": "not a list of cases",
	} {
		p.wantText(p.toolcanary(2, append([]string{"draft", "--run", "runs/logs"}, strings.Fields(args)...)...).stderr, want)
	}
}

func TestOurOwnFailuresKeepTheirCases(t *testing.T) {
	t.Parallel()
	p := withStoredRun(t, "runs/stored")
	p.write("toolcanary.yaml", "tools: [{file: tools.json}]\ncases: cases.yaml\nconditions: [declared]\nseeds: [1]\n")
	tools, err := os.ReadFile("../examples/helpdesk/tools.json")
	if err != nil {
		t.Fatal(err)
	}
	p.write("tools.json", string(tools))
	p.toolcanary(0, "draft", "--run", "runs/stored", "--where", "NOT trapped", "--out", "cases.yaml")
	if n := strings.Count(p.read("cases.yaml"), "\n    - tool: "); n != 3 {
		t.Errorf("the cases have three canned results, and their drafts %d", n)
	}
	p.toolcanary(0, "run")
	const sql = "SELECT prompt, correct, first, expect, forbidden, tags FROM cases ORDER BY prompt"
	p.wantRows(sql, p.rowsOf("runs/stored", sql))
	p.wantRows("SELECT bool_and(draft) FROM cases", "true")
}

func TestTauBenchDraftsRun(t *testing.T) {
	t.Parallel()
	log, _ := filepath.Abs("../../shared/data/traces/tau-bench-airline.json")
	if _, err := os.Stat(log); err != nil {
		t.Skip(err)
	}
	p := newProject(t, map[string]string{
		"tools.json": openTools("get_user_details user_id", "get_reservation_details reservation_id", "search_direct_flight origin destination date",
			"search_onestop_flight origin destination date", "calculate expression", "think thought", "transfer_to_human_agents summary",
			"update_reservation_flights reservation_id cabin flights payment_id", "book_reservation user_id flights payment_methods"),
		"toolcanary.yaml": "tools: [{file: tools.json}]\ncases: cases.yaml\nconditions: [baseline, full]\nseeds: [1]\n" + served(llmtest.Start(t, agent), ""),
	})
	p.toolcanary(0, "ingest", "--run", "runs/logs", "--from", log)
	p.wantText(p.toolcanary(0, "draft", "--run", "runs/logs", "--failed", "--out", "cases.yaml").stderr, "new cases: 7")
	p.toolcanary(0, "draft", "--run", "runs/logs", "--where", "n_calls >= 6", "--step", "6", "--out", "cases.yaml")
	for _, private := range []string{"mia.li3818", "mia_li", "Sunset Drive", "1990-04-05", "omar_rossi", "Garcia"} {
		if raw, _ := os.ReadFile(log); !strings.Contains(string(raw), private) || strings.Contains(p.read("cases.yaml"), private) {
			t.Errorf("%q is not in the log, or is in the drafts", private)
		}
	}
	p.toolcanary(0, "run")
	n := strings.Count(p.read("cases.yaml"), "\n- id: ")
	if p.wantRows("SELECT count(*), count(DISTINCT case_id) FROM trials WHERE status = 'ok'", fmt.Sprintf("%d,%d", 2*n, n)); n <= 7 {
		t.Errorf("%d cases", n)
	}
}

func TestAServedTrialIsDraftedWithoutItsPrompt(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"client.jsonl": `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"get_weather_v1","arguments":{"city":"Oslo"}}}
`})
	p.exec(0, "sh", "-ec", "toolcanary serve < client.jsonl; toolcanary ingest")
	p.wantText(p.toolcanary(0, "draft", "--failed").stdout,
		"served to desk", "1 get_weather_v1 (a probe)", "# PLACEHOLDER: the trace does not hold the request", "correct: [get_weather] # PLACEHOLDER: a guess")
}
