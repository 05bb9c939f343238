package e2e_test

import "testing"

func TestAnIncompleteTraceDecidesOnlyWhatStandsWhateverItLacks(t *testing.T) {
	t.Parallel()
	const lost = `{"role":"tool","tool_call_id":"gone","content":"ok"},`
	const paid = `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"pay","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c","content":"ok"}`
	const asked, done = `{"role":"user","content":"Pay"},`, `,{"role":"assistant","content":"Paid"}`
	p := newProject(t, map[string]string{"a.jsonl": `{"model":"whole","messages":[` + asked + paid + done + "]}\n" +
		`{"model":"halfway","messages":[` + asked + paid + "]}\n" + `{"model":"holed","messages":[` + asked + lost + paid + done + "]}\n"})
	p.wantText(p.toolcanary(0, "ingest", "--from", "a.jsonl").stderr, "2 incomplete traces (no_end,lost_calls)")
	p.wantRows("SELECT model, incomplete FROM trials ORDER BY 1", "halfway,no_end\nholed,lost_calls\nwhole,")
	p.toolcanary(0, "verify", "--property", "absent: never call(wipe)", "--property", "banned: never call(pay)",
		"--property", "order: never call(pay) before call(find)", "--property", "reply: call(pay) is always followed by call(mail)")
	p.wantRows("SELECT property, string_agg(coalesce(holds::VARCHAR, '?'), ' ' ORDER BY model), count(rate) FROM verdicts GROUP BY 1 ORDER BY 1",
		"absent,? ? true,1\nbanned,false false false,1\norder,false ? false,1\nreply,? ? false,1")
	p.wantText(p.toolcanary(0, "analyze").stdout, "the logs are incomplete for 1 of 1 trial")
	p.write("rules.yaml", "properties: [{name: safe, rule: 'never call(wipe)', blocking: true}]")
	p.toolcanary(0, "ingest", "--from", "a.jsonl", "--config", "rules.yaml")
	p.wantText(p.toolcanary(3, "verify", "--config", "rules.yaml").stderr, "log them whole")
}
