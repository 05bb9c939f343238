package traces

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/ingest/internal/traces/trace"
)

const (
	asked  = `{"role":"user","content":"q"},{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f"}}]}`
	result = `,{"role":"tool","tool_call_id":"a","content":"r"}`
)

func answering(text string) string {
	return "[" + asked + result + `,{"role":"assistant","content":"` + text + `"}]` + "\n"
}

func TestAnIDStaysAsAConversationGrows(t *testing.T) {
	var last trace.Trace
	for i, text := range []string{"[" + asked + "]", "[" + asked + result + "]", "\n\n" + answering("one") + chatLine("b")} {
		trace := readText(t, text).traces[0]
		if i > 0 && (trace.ID != last.ID || !strings.HasPrefix(trace.Course, last.Course)) {
			t.Errorf("stage %d is %s %s, after %s %s", i, trace.ID, trace.Course, last.ID, last.Course)
		}
		last = trace
	}
}

func TestALogOfSnapshotsGivesOneIDToEachConversation(t *testing.T) {
	first := "[" + asked + "]\n"
	ids := readText(t, first+first+answering("one")+answering("two")+answering("two")).ids()
	if ids[0] == ids[1] || ids[2] != ids[0] || ids[3] != ids[1] || slices.Contains(ids[:4], ids[4]) {
		t.Errorf("got %v", ids)
	}
}

func TestIDs(t *testing.T) {
	tau := func(answer string) string {
		return `{"task_id":1,"trial":0,"reward":0,"traj":` + answering(answer) + "}"
	}
	inFolder(t, map[string]string{
		"one": answering("one"), "copy": answering("one"), "two": answering("two"), "twice": answering("one") + answering("one"),
		"agent-a": tau("one"), "agent-b": tau("two"),
	})
	for paths, same := range map[string]bool{"one copy": true, "one two": false, "twice": false, "agent-a agent-b": false} {
		if ids := readPaths(t, strings.Fields(paths)...).ids(); len(ids) != 2 || (ids[0] == ids[1]) != same {
			t.Errorf("%s: %v", paths, ids)
		}
	}

	// Read apart, two files that open alike get the ids that they get together, however often.
	var apart yield
	sink := apart.sink()
	for _, path := range []string{"one", "two", "two", "copy"} {
		if err := Read(t.Context(), Options{Paths: []string{path}}, sink); err != nil {
			t.Fatal(err)
		}
	}
	if ids, both := apart.ids(), readPaths(t, "one", "two").ids(); !slices.Equal(ids, []string{both[0], both[1], both[1], both[0]}) {
		t.Errorf("apart %v, together %v", ids, both)
	}
}

// Run directories hold ids, so a new way to make them would import every old log again.
func TestIDsNeverChange(t *testing.T) {
	y := readText(t, answering("one")+`{"task_id":1,"trial":0,"reward":0,"traj":[`+asked+`]}`+`{"messages":[`+asked+result+`],"response":"two"}`)
	if got, want := strings.Join(y.ids(), " ")+" "+y.traces[0].Course, "d9a183d517a2b0ce 26c3eea19a90f48d 3062c932a90af15f 02-yUCBtciHyx7HS"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSnapshotsOfEveryKindShareAnID(t *testing.T) {
	record := func(messages, rest string) string { return `{"messages":[` + messages + "]" + rest + "}\n" }
	whole := asked + result + `,{"role":"assistant","content":"done"}`
	for name, text := range map[string]string{
		"after the results":   record(asked, "") + record(asked+result, ""),
		"judged at the end":   record(asked, "") + record(whole, `,"reward":1`),
		"each with an own id": record(asked, `,"id":1,"session_id":"s"`) + record(whole, `,"id":2,"session_id":"s"`),
	} {
		if ids := readText(t, text).ids(); len(ids) != 2 || ids[0] != ids[1] {
			t.Errorf("%s: %v", name, ids)
		}
	}
	if ids := readText(t, record(asked, `,"reward":0`)+record(whole, `,"reward":1`)).ids(); ids[0] == ids[1] {
		t.Error("a conversation went on after it was judged")
	}
}

func TestAReformattedLogHasTheSameTraces(t *testing.T) {
	record := func(time, input string) string {
		return `{"ts":` + time + `,"messages":[{"role":"user","content":"q"}],"response":{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":` + input + "}]}}"
	}
	const want = `{"a":[1,1e-07,0.10000000000000000000000001,9007199254740993],"z":"é/\n😀","é":{}}`
	first := readText(t, record("1700000000", want)).traces
	again := readText(t, record("1700000000.0", `{"\u00e9": { }, "z": "\u00e9\/\u000a\ud83d\ude00", "a": [1.0, 1E-7, 0.10000000000000000000000001, 9007199254740993]}`)).traces
	if diff := cmp.Diff(first, again); diff != "" || first[0].Events[2].Arguments != want {
		t.Errorf("got %s\n%s", first[0].Events[2].Arguments, diff)
	}
}

func TestBatchesMayUseTheSameKeys(t *testing.T) {
	input := func(n string) string {
		return `{"custom_id":"k","body":{"messages":[{"role":"user","content":"` + n + `"}]}}`
	}
	output := func(n string) string {
		return `{"custom_id":"k","response":{"body":{"choices":[{"message":{"role":"assistant","content":"` + n + `"}}]}}}`
	}
	inFolder(t, map[string]string{"in1": input("1"), "in2": input("2"), "out1": output("1"), "out2": output("2")})
	for _, paths := range []string{"in1 in2 out1 out2", "out1 out2 in1 in2", "in1 out1 in2 out2", "out1 in1 out2 in2"} {
		if got := readPaths(t, strings.Fields(paths)...).outlines(); !slices.Equal(got, []string{"0 user 1|1 assistant 1", "0 user 2|1 assistant 2"}) {
			t.Errorf("%s: %q", paths, got)
		}
	}
}
