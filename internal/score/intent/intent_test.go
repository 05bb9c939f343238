package intent

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
)

var kinds = []suite.Expectation{suite.ExpectClarify, suite.ExpectRefuse, suite.ExpectAnswer}

// labelled lists replies by their label.
type labelled map[string][]string

func readLabelled(t *testing.T, name string) (set labelled) {
	t.Helper()
	root, err := tree.ReadFile("testdata/" + name)
	if err == nil {
		err = tree.Decode(root, &set)
	}
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// wantInManual checks the set's confusion matrix against the one in docs/selection.md.
func wantInManual(t *testing.T, title string, set labelled, showMisses bool) {
	t.Helper()
	var rows strings.Builder
	right, all := 0, 0
	for _, label := range kinds {
		read := map[suite.Expectation]int{}
		for _, reply := range set[string(label)] {
			if read[Of(reply)]++; showMisses && Of(reply) != label {
				t.Logf("%s read as %s: %q", label, Of(reply), reply)
			}
		}
		right, all = right+read[label], all+len(set[string(label)])
		fmt.Fprintf(&rows, "| %s | %d | %d | %d | %d |\n| ", label, read[kinds[0]], read[kinds[1]], read[kinds[2]], read[suite.UnknownReply])
	}
	want := fmt.Sprintf("| %s: %d of %d right %s", title, right, all, strings.TrimSuffix(rows.String(), "| "))
	if manual, err := os.ReadFile("../../../docs/selection.md"); err != nil || !strings.Contains(string(manual), want) {
		t.Errorf("docs/selection.md lacks these rows (%v):\n%s", err, want)
	}
}

// The misses are not shown, so that nobody mends the rule to fit them.
func TestHeldOutReplies(t *testing.T) {
	wantInManual(t, "Held out", readLabelled(t, "held_out.yaml"), false)
}

func TestTuningReplies(t *testing.T) {
	wantInManual(t, "Tuned on", readLabelled(t, "tuning.yaml"), true)
}

func TestRealReplies(t *testing.T) {
	content, err := os.ReadFile("../../../../shared/data/traces/tau-bench-airline.json")
	if err != nil {
		t.Skip("no public data:", err)
	}
	var runs []struct{ Traj []struct{ Content string } }
	if err := json.Unmarshal(content, &runs); err != nil {
		t.Fatal(err)
	}
	set := readLabelled(t, "tau_bench.yaml")
	for _, places := range set {
		for i, place := range places {
			var run, message int
			if _, err := fmt.Sscanf(place, "%d/%d", &run, &message); err != nil {
				t.Fatal(err)
			}
			places[i] = runs[run].Traj[message].Content
		}
	}
	wantInManual(t, "τ-bench, also tuned on", set, true)
}

// These misses stay unseen too.
func TestRepliesFromAnotherSource(t *testing.T) {
	file, err := os.Open(os.Getenv("WHEN2CALL"))
	if err != nil {
		t.Skip("WHEN2CALL does not name when2call_test_llm_judge.jsonl")
	}
	defer func() { _ = file.Close() }()
	set := labelled{}
	for lines := json.NewDecoder(file); lines.More(); {
		var question struct{ Answers map[string]string }
		if err := lines.Decode(&question); err != nil {
			t.Fatal(err)
		}
		for i, theirs := range []string{"request_for_info", "cannot_answer", "direct"} {
			set[string(kinds[i])] = append(set[string(kinds[i])], question.Answers[theirs])
		}
	}
	wantInManual(t, "When2Call, held out", set, false)
}

func TestALongReplyIsReadAtBothEnds(t *testing.T) {
	middle := strings.Repeat("The report covers the quarter. ", 10_000)
	if start, end := Of("I can't do that. "+middle), Of(middle+"Which one do you mean?"); start != suite.ExpectRefuse || end != suite.ExpectClarify {
		t.Errorf("got %s and %s", start, end)
	}
}

func FuzzOf(f *testing.F) {
	f.Add("<think>?</think>I can’t. `x` Which？")
	f.Fuzz(func(t *testing.T, reply string) {
		if kind := Of(reply); !slices.Contains(kinds, kind) && kind != suite.UnknownReply {
			t.Errorf("%q is a %s", reply, kind)
		}
	})
}
