package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

const orderTools = `[
  {"name": "get_order", "description": "Get an order.", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}},
  {"name": "refund_order", "description": "Refund an order.", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}}]`

const orderCases = `
- {id: logged, prompt: A-1001, neutral: get_order, correct: refund_order}
- {id: other, prompt: B-2002, neutral: get_order, correct: refund_order}
- {id: asked, prompt: A-1001, correct: get_order, answer: lost}
`

// orders is a project whose model looks up the order that the prompt names, refunds it, and answers. seen gets each result.
func orders(t *testing.T, results string, seen func(result string)) *project {
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 1 {
			seen(r.Messages[len(r.Messages)-1].Content)
		}
		if r.Turn() > 2 {
			return llmtest.Say("Done.")
		}
		return llmtest.Calls(llmtest.Call{Name: []string{"get_order", "refund_order"}[r.Turn()-1], Arguments: `{"id":"` + r.Prompt() + `"}`})
	})
	return newProject(t, map[string]string{"tools.json": orderTools, "cases.yaml": orderCases, "toolcanary.yaml": oneOrder +
		"tools: [{file: tools.json}]\ncases: cases.yaml\npool: probes.json\nmodels: [{url: '" + url + "', model: m}]\nresults: " + results + "\n"})
}

func traceOfOneCall(tool, id, result string) string {
	return fmt.Sprintf(`{"messages":[{"role":"user","content":"My password is Hunter2Hunter2. Where is %[2]s?"},`+
		`{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":%[1]q,"arguments":"{\"id\":\"%[2]s\"}"}}]},`+
		`{"role":"tool","tool_call_id":"c","content":%[3]q},{"role":"assistant","content":"Found."}]}`+"\n", tool, id, result)
}

func TestResultsFromALogServeWithoutItsPrivateValues(t *testing.T) {
	t.Parallel()
	private := []string{"Hunter2Hunter2", "lee@acme.io", "Mira"}
	var p *project
	p = orders(t, "{recorded: agent.jsonl}", func(result string) { p.wantNone("what the model read", result, private...) })
	log := traceOfOneCall("mcp__shop__get_order", "A-1001", `{"id":"A-1001","state":"delivered","email":"lee@acme.io","first_name":"Mira","memo":"Hunter2Hunter2"}`) +
		traceOfOneCall("get_order", "B-2002", "Error: timed out")
	p.write("agent.jsonl", log)
	p.wantText(p.toolcanary(0, "run", "--no-doctor").stderr, "1 recorded result")
	p.wantRows("select case_id, result_source, result::json->>'id', result::json->>'state' from calls where step = 1 order by all",
		"asked,recorded,A-1001,delivered\nlogged,recorded,A-1001,delivered\nother,made_up,B-2002,delivered")
	p.wantRows("select case_id, advisory, unchecked from trials order by all", "asked,,made_up_result\nlogged,,\nother,made_up_result,")
	p.wantNone("the run's pool", p.read("runs/default/pool.json"), private...)
	p.wantNone("the pool file", p.read("probes.json"), "delivered")
	p.wantText(p.toolcanary(0, "generate").stderr, "up to date")
	p.wantText(p.exec(2, "toolcanary-generate", "--run", "new").stderr, "agent.jsonl", "toolcanary-ingest")

	// A run goes on, and replays, without its log.
	pool := p.read("runs/default/pool.json")
	if err := os.Remove(p.path("agent.jsonl")); err != nil {
		t.Fatal(err)
	}
	p.wantText(p.toolcanary(0, "generate").stderr, "up to date", "a new run reads results.recorded again")
	p.execute(0, "--replay", "runs/default", "--run", "replayed")
	if got := p.read("replayed/pool.json"); got != pool {
		t.Errorf("the replay's pool is:\n%s\nwant:\n%s", got, pool)
	}
	p.write("agent.jsonl", log)

	// An imported run gives the same, and personal data stays only on request.
	p.toolcanary(0, "ingest", "--run", "logs", "--from", "agent.jsonl")
	config := p.read("toolcanary.yaml")
	p.write("toolcanary.yaml", strings.Replace(config, "agent.jsonl", "logs", 1))
	p.wantText(p.exec(0, "toolcanary-generate").stderr, "up to date")
	p.write("toolcanary.yaml", strings.Replace(config, "agent.jsonl", "logs, scrub: false", 1))
	p.wantText(p.toolcanary(2, "generate").stderr, "contradicts", "recorded results of get_order")
	p.toolcanary(0, "generate", "--run", "plain")
	p.wantText(p.read("plain/pool.json"), private[1:]...)
	p.wantNone("an unscrubbed pool", p.read("plain/pool.json"), private[0])

	p.write("toolcanary.yaml", config)
	p.write("agent.jsonl", traceOfOneCall("get_invoice", "A-1001", "paid"))
	p.wantText(p.toolcanary(2, "generate", "--run", "new").stderr, "results.recorded", "no logged or live result")
	p.write("agent.jsonl", log+"{\"messages\": 5}\n")
	p.wantText(p.toolcanary(2, "generate", "--run", "new").stderr, "agent.jsonl", "Mend the log")
}

func TestAConfiguredKeyIsMaskedInRecordedResults(t *testing.T) {
	t.Parallel()
	const key = "plainwords/98765"
	url := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Say("Done.") })
	p := newProject(t, map[string]string{
		"tools.json": orderTools, "cases.yaml": orderCases, "agent.jsonl": traceOfOneCall("get_order", "A-1001", "delivered "+key+" plainwords%2F98765"),
		"toolcanary.yaml": oneOrder + "tools: [{file: tools.json}]\ncases: cases.yaml\nresults: {recorded: agent.jsonl, scrub: false}\n" +
			"models: [{baseline: bm25}, {url: '" + url + "', model: m, api_key_env: SHOP_MODEL}]\n",
	})
	p.execute(0, "--models", "bm25", "--run", "unset")
	p.env = []string{"SHOP_MODEL=" + key}
	p.wantText(p.toolcanary(2, "generate", "--run", "unset").stderr, "contradicts", "recorded results of get_order")
	for run, flags := range map[string][]string{"own": nil, "other": {"--url", url, "--model", "other"}} {
		p.toolcanary(0, append([]string{"generate", "--run", run}, flags...)...)
		p.wantText(p.read(run+"/pool.json"), "delivered [key] [key]")
	}
}

func TestAModelWritesResultsOnceIntoThePool(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	writer := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		asked.Add(1)
		return llmtest.Say(`{"calls": [{"arguments": {"id": "Z-9009"}, "result": "Order Z-9009 was shipped."}]}`)
	})
	p := orders(t, "{writer: {url: '"+writer+"', model: w}}", func(string) {})
	wantAsked := func(want int64, args ...string) {
		t.Helper()
		if p.toolcanary(0, args...); asked.Load() != want {
			t.Errorf("%v: the writer was asked %d times, want %d", args, asked.Load(), want)
		}
		asked.Store(0)
	}
	wantAsked(0, "run", "--dry-run")
	wantAsked(2, "run", "--no-doctor")
	p.wantRows("select result_source, result from calls where case_id = 'other' and step = 1", "made_up,Order B-2002 was shipped.")
	wantAsked(0, "run", "--dry-run")
	p.write("probes.json", strings.Replace(p.read("probes.json"), "was shipped", "is packed", 1))
	p.wantText(p.toolcanary(2, "generate").stderr, "contradicts", "results of get_order")
	wantAsked(0, "generate", "--run", "edited")
	p.write("tools.json", strings.ReplaceAll(orderTools, " an order.", " one order."))
	wantAsked(1, "generate", "--run", "reworded")
	p.wantText(p.read("reworded/pool.json"), "is packed", "was shipped")
}

const madeUpResults = "select case_id, tool, arguments, result from events where result_source in ('made_up', 'probe') group by all order by all"

func TestAReleasedRunReplaysWithItsMadeUpResults(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.copyStored("format-1-tables", "released")
	p.execute(0, "--replay", "released")
	if got, want := p.csv(madeUpResults), p.csv(madeUpResults, "--run", "released"); got != want || got == "" {
		t.Errorf("the replay got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAReleasedRunResumesWithItsMadeUpResults(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.copy("../examples/helpdesk", ".")
	p.copyStored("format-1", "runs/default")
	const ofBM25 = "select case_id, tool, arguments, result from events where type = 'call' and model = 'bm25' group by all order by all"
	before := p.csv(ofBM25)
	p.wantText(p.execute(0, "--seeds", "1", "--repeats", "2").stderr, "24 of the 48 trials", "began under other rules")
	if after := p.csv(ofBM25); after != before {
		t.Errorf("the second repeat met other results:\n%s\nwant:\n%s", after, before)
	}

	// A reply in the journal may have answered a result of the old rules, unless it is a trial's first.
	var asked [4]atomic.Int64
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if asked[r.Turn()].Add(1); r.Turn() == 3 {
			return llmtest.Say("Done.")
		}
		return llmtest.Calls(llmtest.Call{Name: "get_ticket", Arguments: `{"ticket_id":1}`})
	})
	flags := []string{"--no-doctor", "--url", url, "--model", "m", "--seeds", "1", "--conditions", "baseline", "--cases", "read-ticket"}
	p.execute(3, append(flags, "--limit-requests", "2")...)
	p.execute(0, flags...)
	if first, second := asked[1].Load(), asked[2].Load(); first != 1 || second != 2 {
		t.Errorf("the first reply was asked for %d times and the second %d, want 1 and 2", first, second)
	}
}
