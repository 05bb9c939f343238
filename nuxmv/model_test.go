package nuxmv

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

func spell(trace []step) (text string) {
	for _, s := range trace {
		text += fmt.Sprintf("(%s %s %t %t %s)", s.tool, s.kind, s.correct, s.newTurn, s.ended)
	}
	return text
}

// futures spells every path from state to the sink.
func futures(m *model, state int) (paths []string) {
	for _, next := range m.next[state] {
		if next == m.sink() {
			return []string{""}
		}
		for _, rest := range futures(m, next) {
			paths = append(paths, spell(m.steps[next:next+1])+rest)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestMinimiseKeepsTheTracesAndIsMinimal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		traces := randomTraces(r)
		m := compile(traces)

		// By Myhill and Nerode, one state is needed for each distinct pair of a
		// prefix's last step and its set of continuations, and no more.
		continuations, last := map[string]map[string]bool{}, map[string]string{}
		for _, trace := range traces {
			for i := range len(trace) + 1 {
				prefix := spell(trace[:i])
				if continuations[prefix] == nil {
					continuations[prefix] = map[string]bool{}
				}
				continuations[prefix][spell(trace[i:])], last[prefix] = true, spell(trace[max(i-1, 0):i])
			}
		}
		needed := map[string]bool{}
		for prefix, rests := range continuations {
			needed[fmt.Sprintf("%s %q", last[prefix], slices.Sorted(maps.Keys(rests)))] = true
		}
		if got, want := futures(m, 0), slices.Sorted(maps.Keys(continuations[""])); !slices.Equal(got, want) {
			t.Fatalf("the paths are %v, want %v", got, want)
		}
		if len(m.steps) != len(needed)+1 {
			t.Fatalf("%d states for %v, want %d and the sink", len(m.steps), traces, len(needed))
		}

		r.Shuffle(len(traces), reflect.Swapper(traces))
		if again := compile(traces); !slices.Equal(again.steps, m.steps) || !reflect.DeepEqual(again.next, m.next) {
			t.Fatalf("the model of %v depends on the order of the trials", traces)
		}
	}
}

// agrees fails the test unless the verdict is that of ok on each trace.
func agrees(t *testing.T, got table.Verdict, traces [][]step, ok func([]step) bool) {
	t.Helper()
	bad := violators(traces, ok)
	var trialID, text string
	if len(bad) > 0 {
		trialID, text = strconv.Itoa(bad[0]), traceText(traces[bad[0]])
	}
	if *got.Holds != (len(bad) == 0) || got.NViolations != int64(len(bad)) || got.TrialID != trialID || got.Trace != text || got.NTrials != int64(len(traces)) {
		t.Fatalf("on %v the verdict is %+v (holds %t), and the violators are %v", traces, got, *got.Holds, bad)
	}
}

func TestVerdictsEqualTheSemantics(t *testing.T) {
	const pairs = 10_000
	r := rand.New(rand.NewPCG(2, 2))
	held := 0
	for range pairs {
		formula, means := randomFormula(r, 1+r.IntN(4))
		traces := randomTraces(r)
		verdict := property{formula: formula}.check(compile(traces))
		agrees(t, verdict, traces, func(trace []step) bool { return means(trace, 0) })
		if *verdict.Holds {
			held++
		}
	}
	if held < pairs/5 || held > pairs*4/5 {
		t.Errorf("%d of %d formulas held: too one-sided to test much", held, pairs)
	}
}

// recovers reads the property's statement with turn numbers, and no temporal logic.
func recovers(trace []step) bool {
	var turn, lastCanary, lastCorrect int
	for _, s := range trace {
		if s.newTurn {
			turn++
		}
		if s.kind == pool.Canary {
			lastCanary = turn
		}
		if s.correct {
			lastCorrect = turn
		}
	}
	return lastCanary == 0 || lastCorrect > lastCanary
}

func TestBuiltInPropertiesMeanWhatTheySay(t *testing.T) {
	clean := func(trace []step) bool {
		return !slices.ContainsFunc(trace, func(s step) bool { return s.kind == pool.Canary })
	}
	r := rand.New(rand.NewPCG(3, 3))
	for range 3000 {
		traces := randomTraces(r)
		m := compile(traces)
		never, recovery := builtIn[0].check(m), builtIn[1].check(m)
		agrees(t, never, traces, clean)
		agrees(t, recovery, traces, recovers)
		if never.Vacuous || recovery.Vacuous != (len(violators(traces, clean)) == 0) {
			t.Fatalf("on %v, vacuous is %t and %t", traces, never.Vacuous, recovery.Vacuous)
		}
	}
}
