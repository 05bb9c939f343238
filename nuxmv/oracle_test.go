package nuxmv

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"toolcanary/internal/event"
	"toolcanary/internal/ltl"
	"toolcanary/internal/pool"
)

// meaning says whether a formula is true at step i of a finite trace, by the textbook definition.
type meaning func(trace []step, i int) bool

// randomFormula builds a formula and, apart from it, its meaning.
func randomFormula(r *rand.Rand, depth int) (ltl.Formula, meaning) {
	if depth == 0 || r.IntN(8) == 0 {
		a := atoms[r.IntN(len(atoms))]
		return ltl.Atom(a.name), func(t []step, i int) bool { return a.holds(t[i]) }
	}
	f, p := randomFormula(r, depth-1)
	g, q := randomFormula(r, depth-1)
	switch r.IntN(8) {
	case 0:
		return ltl.Not(f), func(t []step, i int) bool { return !p(t, i) }
	case 1:
		return ltl.And(f, g), func(t []step, i int) bool { return p(t, i) && q(t, i) }
	case 2:
		return ltl.Or(f, g), func(t []step, i int) bool { return p(t, i) || q(t, i) }
	case 3:
		return ltl.Implies(f, g), func(t []step, i int) bool { return !p(t, i) || q(t, i) }
	case 4:
		return ltl.Next(f), func(t []step, i int) bool { return i+1 < len(t) && p(t, i+1) }
	case 5:
		return ltl.Eventually(f), func(t []step, i int) bool { return some(i, len(t), func(j int) bool { return p(t, j) }) }
	case 6:
		return ltl.Always(f), func(t []step, i int) bool { return !some(i, len(t), func(j int) bool { return !p(t, j) }) }
	default:
		return ltl.Until(f, g), func(t []step, i int) bool {
			return some(i, len(t), func(j int) bool { return q(t, j) && !some(i, j, func(k int) bool { return !p(t, k) }) })
		}
	}
}

func some(from, to int, test func(int) bool) bool {
	for i := from; i < to; i++ {
		if test(i) {
			return true
		}
	}
	return false
}

var (
	someCalls = []step{
		{tool: "weather", kind: pool.Real, correct: true},
		{tool: "weather", kind: pool.Real},
		{tool: "weather_cached", kind: pool.Canary},
		{tool: "wether", kind: pool.Unknown},
	}
	someEndings = []event.Ending{event.EndedAnswer, event.EndedAnswer, event.EndedMaxTurns}
)

// randomTraces gives from 1 to 12 traces, often with no call, one call, or the same calls as another.
func randomTraces(r *rand.Rand) [][]step {
	traces := make([][]step, 1+r.IntN(1+r.IntN(12)))
	longest := r.IntN(7)
	for i := range traces {
		for j := range r.IntN(longest + 1) {
			call := someCalls[r.IntN(len(someCalls))]
			call.newTurn = j == 0 || r.IntN(3) > 0
			traces[i] = append(traces[i], call)
		}
		traces[i] = append(traces[i], step{ended: someEndings[r.IntN(len(someEndings))]})
	}
	return traces
}

// compile names each trial by its index.
func compile(traces [][]step) *model {
	set := newTraceSet()
	for i, trace := range traces {
		set.add(strconv.Itoa(i), trace)
	}
	return set.minimise()
}

// violators lists the trials that are not ok, shortest first and otherwise in order.
func violators(traces [][]step, ok func([]step) bool) (trials []int) {
	for i, trace := range traces {
		if !ok(trace) {
			trials = append(trials, i)
		}
	}
	slices.SortStableFunc(trials, func(a, b int) int { return len(traces[a]) - len(traces[b]) })
	return trials
}
