package nuxmv

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"toolcanary/internal/tool/pool"
)

func spell(trace []step) (text string) {
	for _, s := range trace {
		text += fmt.Sprint(s)
	}
	return text
}

// futures spells every path from state to the sink.
func futures(m *model, state int32) (paths []string) {
	for _, next := range m.next[state] {
		if next == m.sink() {
			return []string{""}
		}
		for _, rest := range futures(m, next) {
			paths = append(paths, spell([]step{m.step(next)})+rest)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestTheExactModelKeepsTheTracesAndIsMinimal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		traces := randomTraces(r)
		m := setOf(traces).exact()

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
		if len(m.stepOf) != len(needed)+1 {
			t.Fatalf("%d states for %v, want %d and the sink", len(m.stepOf), traces, len(needed))
		}

		r.Shuffle(len(traces), reflect.Swapper(traces))
		if again := setOf(traces).exact(); !slices.Equal(futures(again, 0), futures(m, 0)) || !reflect.DeepEqual(again.next, m.next) {
			t.Fatalf("the model of %v depends on the order of the trials", traces)
		}
	}
}

func TestTheAbstractModelMergesByStepAndTrapped(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 500 {
		traces := randomTraces(r)
		m := setOf(traces).abstract()
		states, edges := map[string]bool{}, map[string]bool{}
		for _, trace := range traces {
			for i := range trace {
				states[abstractState(trace, i)], edges[abstractState(trace, i-1)+abstractState(trace, i)] = true, true
			}
		}
		nEdges := len(slices.DeleteFunc(slices.Concat(m.next...), func(to int32) bool { return to == m.sink() }))
		if len(m.stepOf) != len(states)+2 || nEdges != len(edges) {
			t.Fatalf("%d states and %d edges for %v, want %d and %d", len(m.stepOf), nEdges, traces, len(states)+2, len(edges))
		}
	}
}

// abstractState is what the abstract model knows after step i.
func abstractState(trace []step, i int) string {
	if i < 0 {
		return "root"
	}
	return fmt.Sprint(trace[i], slices.ContainsFunc(trace[:i+1], func(s step) bool { return s.Kind == pool.Canary }))
}
