package nuxmv

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
)

// The oracles read formulas by the textbook definitions, with no graph and no rewrite.

// linear says whether a formula is true at step i of a finite trace.
type linear func(trace []step, i int) bool

// branching says whether a formula is true after the first i steps of traces, which all share those steps.
type branching func(traces [][]step, i int) bool

var someAtoms = []struct {
	text  string
	holds func(step) bool
}{
	{"canary", func(s step) bool { return s.Kind == pool.Canary }},
	{"canary(temporal)", func(s step) bool { return s.Type == pool.Temporal }},
	{"correct", func(s step) bool { return s.Facts&property.Correct != 0 }},
	{"recovery", func(s step) bool { return s.Facts&property.Recovery != 0 }},
	{"error", func(s step) bool { return s.Facts&property.Error != 0 }},
	{"new_turn", func(s step) bool { return s.Facts&property.NewTurn != 0 }},
	{"call(weather)", func(s step) bool { return s.Tool == "weather" }},
	{"call(weather_*)", func(s step) bool { return s.Tool == "weather_cached" || s.Tool == "weather_pro" }},
	{"answer", func(s step) bool { return s.Ended == event.EndedAnswer }},
	{"ended", func(s step) bool { return s.Ended != "" }},
	{"TRUE", func(step) bool { return true }},
}

// randomLTL builds a formula's text and, apart from it, its meaning.
func randomLTL(r *rand.Rand, depth int) (string, linear) {
	if depth == 0 || r.IntN(8) == 0 {
		a := someAtoms[r.IntN(len(someAtoms))]
		return a.text, func(t []step, i int) bool { return a.holds(t[i]) }
	}
	f, p := randomLTL(r, depth-1)
	g, q := randomLTL(r, depth-1)
	infix := func(operator string) string { return "(" + f + " " + operator + " " + g + ")" }
	switch r.IntN(14) {
	case 0, 1:
		return "!" + f, func(t []step, i int) bool { return !p(t, i) }
	case 2:
		return infix("&"), func(t []step, i int) bool { return p(t, i) && q(t, i) }
	case 3:
		return infix("|"), func(t []step, i int) bool { return p(t, i) || q(t, i) }
	case 4:
		return infix("->"), func(t []step, i int) bool { return !p(t, i) || q(t, i) }
	case 5:
		return infix("<->"), func(t []step, i int) bool { return p(t, i) == q(t, i) }
	case 6, 7:
		return "X " + f, func(t []step, i int) bool { return i+1 < len(t) && p(t, i+1) }
	case 8:
		return "F " + f, func(t []step, i int) bool { return some(i, len(t), func(j int) bool { return p(t, j) }) }
	case 9, 10:
		return "G " + f, func(t []step, i int) bool { return !some(i, len(t), func(j int) bool { return !p(t, j) }) }
	case 11:
		return infix("W"), func(t []step, i int) bool {
			return !some(i, len(t), func(j int) bool { return !p(t, j) && !some(i, j+1, func(k int) bool { return q(t, k) }) })
		}
	case 12:
		return infix("V"), func(t []step, i int) bool {
			return !some(i, len(t), func(j int) bool { return !q(t, j) && !some(i, j, func(k int) bool { return p(t, k) }) })
		}
	default:
		return infix("U"), func(t []step, i int) bool {
			return some(i, len(t), func(j int) bool { return q(t, j) && !some(i, j, func(k int) bool { return !p(t, k) }) })
		}
	}
}

// randomCTL is randomLTL for CTL.
func randomCTL(r *rand.Rand, depth int) (string, branching) {
	if depth == 0 || r.IntN(10) == 0 {
		a := someAtoms[r.IntN(len(someAtoms))]
		return a.text, func(ts [][]step, i int) bool { return a.holds(append([]step{{}}, ts[0]...)[i]) }
	}
	f, p := randomCTL(r, depth-1)
	g, q := randomCTL(r, depth-1)
	switch r.IntN(12) {
	case 0:
		return "!" + f, func(ts [][]step, i int) bool { return !p(ts, i) }
	case 1:
		return "(" + f + " & " + g + ")", func(ts [][]step, i int) bool { return p(ts, i) && q(ts, i) }
	case 2:
		return "(" + f + " | " + g + ")", func(ts [][]step, i int) bool { return p(ts, i) || q(ts, i) }
	case 3:
		return "(" + f + " -> " + g + ")", func(ts [][]step, i int) bool { return !p(ts, i) || q(ts, i) }
	}
	every, operator := r.IntN(2) == 0, "XFGU"[r.IntN(4)]
	quantifier := map[bool]string{true: "A", false: "E"}[every]
	text := fmt.Sprintf("%s%c %s", quantifier, operator, f)
	if operator == 'U' {
		text = fmt.Sprintf("%s [%s U %s]", quantifier, f, g)
	}
	return text, func(ts [][]step, i int) bool {
		along := func(t []step) bool {
			at := func(m branching, j int) bool {
				return m(slices.DeleteFunc(slices.Clone(ts), func(other []step) bool { return len(other) < j || !slices.Equal(other[:j], t[:j]) }), j)
			}
			switch operator {
			case 'X':
				return i == len(t) && every || i < len(t) && at(p, i+1)
			case 'F':
				return some(i, len(t)+1, func(j int) bool { return at(p, j) })
			case 'G':
				return !some(i, len(t)+1, func(j int) bool { return !at(p, j) })
			}
			return some(i, len(t)+1, func(j int) bool { return at(q, j) && !some(i, j, func(k int) bool { return !at(p, k) }) })
		}
		return slices.ContainsFunc(ts, func(t []step) bool { return along(t) != every }) != every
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
		{Tool: "weather", Kind: pool.Real, Facts: property.Correct},
		{Tool: "weather", Kind: pool.Real, Facts: property.Error},
		{Tool: "weather_cached", Kind: pool.Canary, Type: pool.Temporal},
		{Tool: "weather_pro", Kind: pool.Canary, Type: pool.Capability},
		{Tool: "forecast", Kind: pool.Real, Facts: property.Correct | property.Recovery},
		{Tool: "wether", Kind: pool.Unknown, Facts: property.Error},
	}
	someEndings = []event.Ending{event.EndedAnswer, event.EndedAnswer, event.EndedMaxTurns}
	answered    = step{Ended: event.EndedAnswer}
)

// randomTraces gives from 1 to 12 traces, often with no call, one call, or the same calls as another.
func randomTraces(r *rand.Rand) [][]step {
	traces := make([][]step, 1+r.IntN(1+r.IntN(12)))
	longest, variety := r.IntN(7), 2+r.IntN(len(someCalls)-1)
	calls := r.Perm(len(someCalls))[:variety]
	for i := range traces {
		for j := range r.IntN(longest + 1) {
			call := someCalls[calls[r.IntN(variety)]]
			call.Facts |= bitsIf(j == 0 || r.IntN(3) > 0, property.NewTurn)
			traces[i] = append(traces[i], call)
		}
		traces[i] = append(traces[i], step{Ended: someEndings[r.IntN(len(someEndings))]})
	}
	return traces
}

// setOf names each trial by its index, and gives it a case of its own.
func setOf(traces [][]step) *traceSet {
	set := newTraceSet(nil, 0)
	for i, trace := range traces {
		set.add(strconv.Itoa(i), 0, int32(i), trace)
	}
	return set
}

func mustParse(t testing.TB, text string, logic property.Logic) *property.Rule {
	t.Helper()
	rule, err := property.Parse("test", text, logic)
	if err != nil {
		t.Fatal(err)
	}
	return rule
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
