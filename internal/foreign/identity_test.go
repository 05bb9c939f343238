package foreign

import (
	"slices"
	"strings"
	"testing"
)

const (
	asked  = `{"role":"user","content":"q"},{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f"}}]}`
	result = `,{"role":"tool","tool_call_id":"a","content":"r"}`
)

func answering(text string) string {
	return "[" + asked + result + `,{"role":"assistant","content":"` + text + `"}]` + "\n"
}

func TestAnIDStaysAsAConversationGrows(t *testing.T) {
	var last Trace
	for i, text := range []string{"[" + asked + "]", "[" + asked + result + "]", "\n\n" + answering("one") + chat("b")} {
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
	courses := map[string]string{}
	var ids []string
	for _, path := range []string{"one", "two", "two", "copy"} {
		trace := readWith(t, Options{Paths: []string{path}, Course: func(id string) string { return courses[id] }}).traces[0]
		courses[trace.ID], ids = trace.Course, append(ids, trace.ID)
	}
	if both := readPaths(t, "one", "two").ids(); !slices.Equal(ids, []string{both[0], both[1], both[1], both[0]}) {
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
