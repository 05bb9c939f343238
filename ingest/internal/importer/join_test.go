package importer_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/ingest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

func (l logs) write(name, content string) {
	l.Helper()
	if err := os.WriteFile(filepath.Join(l.dir, name), []byte(content), 0o666); err != nil {
		l.Fatal(err)
	}
}

// read imports files that are there, in one command.
func (l logs) read(names ...string) {
	l.Helper()
	opts := ingest.ImportOptions{Dir: l.run()}
	for _, name := range names {
		opts.From = append(opts.From, filepath.Join(l.dir, name))
	}
	if err := ingest.Import(l.Context(), opts); err != nil {
		l.Fatalf("%v: %v", names, err)
	}
}

func (l logs) trials() string {
	l.Helper()
	return rowsIn(l, table.Trials, func(row table.Trial) string {
		return fmt.Sprintf("%d turns, %d calls, %q, [%s];", row.NTurns, row.NCalls, row.Answer, row.Incomplete)
	})
}

func (l logs) calls() string {
	l.Helper()
	return rowsIn(l, table.Calls, func(c table.Call) string { return fmt.Sprint(c.Step, c.Tool, "=", table.Value(c.Result)) })
}

func (l logs) eventFiles() []string {
	files, _ := filepath.Glob(filepath.Join(l.run(), "events", "*.parquet"))
	return files
}

// The conversation of these tests has three turns: a call to find, a call to pay, and "Paid".
// Each form of log below writes the records of one turn.
var turnTools = []string{"find", "pay", ""}

func chatReply(turn int, id string) string {
	if turnTools[turn] == "" {
		return `{"role":"assistant","content":"Paid"}`
	}
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"%s%d","function":{"name":%q,"arguments":"{}"}}]}`, id, turn, turnTools[turn])
}

func chatHistory(turn int, id string) string {
	messages := `{"role":"user","content":"Pay bill 7"}`
	for i := range turn {
		messages += fmt.Sprintf(`,%s,{"role":"tool","tool_call_id":"%s%d","content":"r%[3]d"}`, chatReply(i, id), id, i)
	}
	return messages
}

const randomID = "call_k3Zq81LmWp0xTT4v"

func requestLine(labels, id string, timed bool) func(int) string {
	return func(turn int) string {
		stamp := ""
		if timed {
			stamp = fmt.Sprintf(`"ts":%d,`, 1790000000+turn)
		}
		return fmt.Sprintf(`{%s%s"model":"m","messages":[{"role":"system","content":"It is 23:5%d"},%s],"response":%s}`+"\n",
			labels, stamp, turn, chatHistory(turn, id), chatReply(turn, id))
	}
}

func responsesLine(link func(turn int) string) func(int) string {
	return func(turn int) string {
		input := `"Pay bill 7"`
		output := fmt.Sprintf(`{"type":"function_call","call_id":"c%d","name":%q,"arguments":"{}"}`, turn, turnTools[turn])
		if turn > 0 {
			input = fmt.Sprintf(`[{"type":"function_call_output","call_id":"c%d","output":"r%[1]d"}]`, turn-1)
		}
		if turnTools[turn] == "" {
			output = `{"type":"message","role":"assistant","content":"Paid"}`
		}
		return fmt.Sprintf(`{"request":{"model":"m",%s"input":%s},"response":{"id":"resp_%d","object":"response","created_at":%d,"output":[%s]}}`+"\n",
			link(turn), input, turn, 1790000000+turn, output)
	}
}

func spanLine(trace, second int, attributes string) string {
	return fmt.Sprintf(`{"trace_id":"a%d","span_id":"b%d","parent_id":"ff","name":"s",`+
		`"start_time":%d000000000,"end_time":%[3]d500000000,"attributes":{%s}}`+"\n",
		trace, second, 1790000000+second, attributes)
}

func requestSpan(trace, turn int, more string) string {
	return spanLine(trace, 2*turn, fmt.Sprintf(`%s"gen_ai.request.model":"m","gen_ai.input.messages":[%s],"gen_ai.output.messages":[%s]`,
		more, chatHistory(turn, "c"), chatReply(turn, "c")))
}

// runBefore is the span of the tool that the turn before called, which is written after midnight.
func runBefore(trace, turn int) string {
	if turn == 0 {
		return ""
	}
	return spanLine(trace, 2*turn-1, fmt.Sprintf(`"gen_ai.tool.name":%q,"gen_ai.tool.call.result":"r%d"`, turnTools[turn-1], turn-1))
}

var splitForms = map[string]func(turn int) string{
	"requests with a conversation id": requestLine(`"conversation_id":"c1",`, "c", true),
	"requests with random call ids":   requestLine("", randomID, false),
	"requests with no id or time":     requestLine("", "c", false),
	"snapshots of a session": func(turn int) string {
		return fmt.Sprintf(`{"session_id":"s","messages":[{"role":"system","content":"It is 23:5%d"},%s,%s]}`+"\n",
			turn, chatHistory(turn, "c"), chatReply(turn, "c"))
	},
	"a conversation that the server keeps": responsesLine(func(int) string { return `"conversation":"conv_1",` }),
	"previous_response_id": responsesLine(func(turn int) string {
		if turn == 0 {
			return ""
		}
		return fmt.Sprintf(`"previous_response_id":"resp_%d",`, turn-1)
	}),
	"spans of one trace":       func(turn int) string { return runBefore(0, turn) + requestSpan(0, turn, "") },
	"a trace for each request": func(turn int) string { return requestSpan(turn, turn, "") },
	"traces of one session":    func(turn int) string { return runBefore(turn, turn) + requestSpan(turn, turn, `"session.id":"s",`) },
}

func TestAConversationIsJoinedAcrossImportsInAnyOrder(t *testing.T) {
	for _, form := range slices.Sorted(maps.Keys(splitForms)) {
		for _, order := range []string{"0 1 2", "2 1 0", "0,1 2", "2 0,1", "1,2 0", "0,1,2", "1 0,1,2", "0 2 1"} {
			if form == "previous_response_id" && order == "0 2 1" {
				continue // nothing links the two ends until they are separate trials
			}
			t.Run(form+"/"+order, func(t *testing.T) {
				t.Parallel()
				l := newLogs(t)
				for turn := range turnTools {
					l.write(fmt.Sprint(turn), splitForms[form](turn))
				}
				for files := range strings.FieldsSeq(order) {
					l.read(strings.Split(files, ",")...)
				}
				l.want(l.trials()+l.calls(), `3 turns, 2 calls, "Paid", [];1find=r0 2pay=r1`)
				before := l.eventFiles()
				for _, files := range []string{"0", "1", "2", "0 1 2"} {
					if l.read(strings.Fields(files)...); !slices.Equal(l.eventFiles(), before) {
						t.Fatalf("importing %s again gave %s", files, l.trials())
					}
				}
			})
		}
	}
}

func TestAConversationsOwnIDJoinsWhatItsHistoryCannot(t *testing.T) {
	response := func(second int, message string) string {
		return fmt.Sprintf(`{"thread_id":"t","response":{"created":%d,"choices":[{"message":%s}]}}`+"\n", 1790000000+second, message)
	}
	exchange := func(history, reply string) string {
		return `{"session_id":"s","messages":[` + history + `],"response":` + reply + "}\n"
	}
	said := func(labels, user, reply string) string {
		return `{"conversation_id":"c",` + labels +
			`"messages":[{"role":"user","content":"` + user + `"},{"role":"assistant","content":"` + reply + `"}]}` + "\n"
	}
	confirmed := func(reply string) string {
		return strings.Replace(said("", "Yes", reply), "},{", "},"+chatReply(0, "c")+`,{"role":"tool","tool_call_id":"c0","content":"r"},{`, 1)
	}
	for name, c := range map[string]struct{ log, want string }{
		"responses alone, with one call made twice": {
			response(0, chatReply(0, "c")) + response(1, chatReply(0, "c")) + response(2, chatReply(2, "c")), `3 turns, 2 calls, "Paid", [no_requests];`},
		"a history that was replaced by a summary": {
			exchange(chatHistory(0, "c"), chatReply(0, "c")) + exchange(`{"role":"user","content":"So far: bill 7 was found"}`, chatReply(2, "c")),
			`2 turns, 1 calls, "Paid", [];`},
		"redacted messages": {
			strings.Repeat(exchange(`{"role":"user","content":"redacted-by-litellm"}`, chatReply(0, "c")), 2) +
				exchange(`{"role":"user","content":"redacted-by-litellm"}`, `"redacted-by-litellm"`), `3 turns, 2 calls, "", [redacted];`},
		"a record for each turn":    {said("", "Hi", "Yes?") + said("", "Pay", "Sure?") + said("", "Yes", "Paid"), `3 turns, 0 calls, "Paid", [];`},
		"two turns that open alike": {said("", "Pay", "Sure?") + confirmed("Really?") + confirmed("Paid"), `5 turns, 2 calls, "Paid", [];`},
		"turns that were logged out of order": {
			said(`"ts":1790000002,`, "Yes", "Paid") + said(`"ts":1790000001,`, "Pay", "Sure?"), `2 turns, 0 calls, "Paid", [];`},
		"two tries of one opening": {said("", "Pay", "No") + said("", "Pay", "Paid"), `1 turns, 0 calls, "No", []; 1 turns, 0 calls, "Paid", [];`},
		"two that were judged": {
			said(`"reward":0,`, "Hi", "No") + said(`"reward":1,`, "Pay", "Paid"), `1 turns, 0 calls, "No", []; 1 turns, 0 calls, "Paid", [];`},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLogs(t)
			for range 2 {
				l.add(0, "a.jsonl", c.log, ingest.ImportOptions{})
				l.want(l.trials(), c.want)
			}
		})
	}
}

func TestAResponseFindsTheRequestOfAnEarlierImport(t *testing.T) {
	request := func(id string) string {
		return `{"request_id":"` + id + `","request":{"model":"m","messages":[{"role":"user","content":"Pay ` + id + `"}]}}` + "\n"
	}
	response := func(id string) string {
		return `{"request_id":"` + id + `","response":{"model":"m","choices":[{"message":` + chatReply(2, "c") + "}]}}\n"
	}
	l := newLogs(t)
	l.add(0, "mon", request("a"), ingest.ImportOptions{})
	for range 2 {
		l.add(0, "tue", response("a")+request("b"), ingest.ImportOptions{})
		l.want(l.trials(), `0 turns, 0 calls, "", [no_end]; 1 turns, 0 calls, "Paid", [];`)
	}
	l.add(2, "wed", response("z")+request("c"), ingest.ImportOptions{})
}

// Some servers give every call the same id, and a tool's span need record neither its arguments nor its result.
func TestSpansWithOneCallIDMayBeCutAnywhere(t *testing.T) {
	calls := func(cities ...string) string {
		for i, city := range cities {
			cities[i] = `{"id":"call_0","function":{"name":"weather","arguments":{"city":"` + city + `"}}}`
		}
		return `{"role":"assistant","tool_calls":[` + strings.Join(cities, ",") + "]}"
	}
	result := func(text string) string { return `,{"role":"tool","tool_call_id":"call_0","content":"` + text + `"}` }
	request := func(second int, input, output string) string {
		return spanLine(0, second, `"gen_ai.request.model":"m","gen_ai.input.messages":[`+input+`],"gen_ai.output.messages":[`+output+`]`)
	}
	const ran = `"gen_ai.tool.name":"weather","gen_ai.tool.call.id":"call_0"`
	asked := `{"role":"user","content":"Weather?"}`
	twoTold := asked + "," + calls("Oslo", "Lima") + result("rain") + result("fog")
	spans := []string{
		request(0, asked, calls("Oslo", "Lima")), spanLine(0, 1, ran), spanLine(0, 2, ran+`,"gen_ai.tool.call.result":"FOG"`),
		request(3, twoTold, calls("Rome")), spanLine(0, 4, ran), request(5, twoTold+","+calls("Rome")+result("sun"), chatReply(2, "")),
	}
	for cut := 1; cut < len(spans); cut++ {
		t.Run(fmt.Sprint(cut), func(t *testing.T) {
			l := newLogs(t)
			l.add(0, "mon", strings.Join(spans[:cut], ""), ingest.ImportOptions{})
			l.add(0, "tue", strings.Join(spans[cut:], ""), ingest.ImportOptions{})
			l.want(l.trials()+l.calls(), `3 turns, 3 calls, "Paid", [];1weather=rain 2weather=FOG 3weather=sun`)
		})
	}
}

func TestAGreetingMakesNoCase(t *testing.T) {
	greeted := func(labels, request string) string {
		return `{` + labels + `"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Yes?"},{"role":"user","content":"` + request + `"},` +
			chatReply(0, "c") + "]}\n"
	}
	l := newLogs(t)
	l.add(0, "a.jsonl", greeted(`"session_id":"a",`, "Pay")+greeted(`"session_id":"b",`, "Pay")+
		greeted("", "Pay 1")+greeted("", "Pay 2")+greeted("", "Pay 2"), ingest.ImportOptions{})
	l.want(rowsIn(l, table.Trials, func(row table.Trial) string { return fmt.Sprint(row.CaseID[:6], row.Repeat) }), "conver0 conver0 prompt0 prompt0 prompt1")
}

func TestEqualConversationsCountOnceInEachLog(t *testing.T) {
	l := newLogs(t)
	line := func(prompt string) string {
		return `[{"role":"user","content":"` + prompt + `"},{"role":"assistant","content":"ok"}]` + "\n"
	}
	status, long := line("status?"), line("status?")+line("ping")+line("load?")
	move := func(from, to string) {
		if err := os.Rename(filepath.Join(l.dir, from), filepath.Join(l.dir, to)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		what    string
		prepare func()
		files   string
		want    int
	}{
		{"two equal logs", func() { l.write("mon", status); l.write("tue", status) }, "mon tue", 2},
		{"a third on its own", func() { l.write("wed", status) }, "wed", 3},
		{"all again", func() {}, "wed tue mon", 3},
		{"one again", func() {}, "tue", 3},
		{"renamed", func() { move("tue", "old") }, "old mon", 3},
		{"grown", func() { l.write("mon", status+line("more")) }, "mon", 4},
		{"rotated, and begun anew", func() { move("wed", "wed.1"); l.write("wed", status) }, "wed.1 wed", 5},
		{"the two again", func() {}, "wed.1 wed", 5},
		{"a log that only shares a conversation", func() { l.write("thu", line("up?")+status+line("down?")) }, "thu", 8},
		{"a longer log", func() { move("old", "tue"); l.write("fri", line("hello")+long) }, "fri", 12},
		{"a copy of it that has grown", func() { l.write("copy", line("hello")+long+line("bye")) }, "copy", 13},
	} {
		step.prepare()
		l.read(strings.Fields(step.files)...)
		if got := strings.Count(l.trials(), ";"); got != step.want {
			t.Fatalf("%s: %d trials, want %d", step.what, got, step.want)
		}
	}
}

func TestAnIncompleteTraceHasNoScoresForWhatItLacks(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", `{"tools":["pay"],"success":true,"messages":[{"role":"tool","tool_call_id":"gone","content":"r"},`+
		chatReply(1, "c")+"]}", ingest.ImportOptions{})
	l.want(rowsIn(l, table.Trials, func(row table.Trial) string {
		return fmt.Sprintf("%s %d %q %v %v %v", row.Incomplete, row.NCalls, row.FirstTool, row.NCanaries, row.NUnknownCalls, *row.Success)
	}), event.LostCalls.String()+` 1 "" <nil> <nil> true`)
}
