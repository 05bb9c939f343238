package nuxmv

import (
	"encoding/binary"
	"iter"
	"slices"

	"toolcanary/internal/ltl"
)

// model is the exact model of a traceSet: the smallest graph, with no two
// successors of a state showing the same step, whose paths are those traces.
// State 0 is the root, and the last state is the sink.
type model struct {
	steps  []step // by state
	next   [][]int
	traces *traceSet
}

func (m *model) sink() int { return len(m.steps) - 1 }

// minimise merges the nodes that show the same step and have the same futures.
// The set must not be empty.
func (t *traceSet) minimise() *model {
	var merged model // with its states in the order they are found
	stateOf := map[string]int{}
	successors := make([][]int, len(t.nodes))
	var signature []byte
	for node, into := range slices.Backward(t.nodes) {
		slices.SortFunc(successors[node], func(a, b int) int { return merged.steps[a].compare(merged.steps[b]) })
		signature = binary.AppendUvarint(signature[:0], uint64(into.step))
		for _, successor := range successors[node] {
			signature = binary.AppendUvarint(signature, uint64(successor))
		}
		state, known := stateOf[string(signature)]
		if !known {
			state = len(merged.steps)
			stateOf[string(signature)] = state
			merged.steps, merged.next = append(merged.steps, t.steps[into.step]), append(merged.next, successors[node])
		}
		if successors[node] = nil; node > 0 {
			successors[into.parent] = append(successors[into.parent], state)
		}
	}
	m := merged.numberedFrom(len(merged.steps) - 1)
	m.traces = t
	return m
}

// numberedFrom renumbers the states breadth first, so that the numbers do not
// depend on the order of the trials, and leads the endings into a sink.
func (m *model) numberedFrom(root int) *model {
	sink := len(m.steps)
	var numbered model
	number := make([]int, len(m.steps)) // 0 until reached, since nothing leads to the root
	order := []int{root}
	for i := 0; i < len(order); i++ {
		var next []int
		for _, successor := range m.next[order[i]] {
			if number[successor] == 0 {
				number[successor], order = len(order), append(order, successor)
			}
			next = append(next, number[successor])
		}
		if slices.Sort(next); next == nil {
			next = []int{sink}
		}
		numbered.steps, numbered.next = append(numbered.steps, m.steps[order[i]]), append(numbered.next, next)
	}
	numbered.steps, numbered.next = append(numbered.steps, step{}), append(numbered.next, []int{sink})
	return &numbered
}

func (m *model) holds(state int, name string) bool {
	if name == ltl.Alive {
		return state != m.sink()
	}
	i := slices.IndexFunc(atoms, func(a atom) bool { return a.name == name })
	return atoms[i].holds(m.steps[state])
}

// specification is what is checked at the root for f to hold on every trace: a trace starts one step on.
func specification(f ltl.Formula) ltl.Formula { return ltl.Next(f.Finite()) }

// violations yields each trace on which f is false. A trace is valid until the next is yielded.
func (m *model) violations(f ltl.Formula) iter.Seq[[]step] {
	return func(yield func([]step) bool) {
		var trace []step
		for path := range ltl.Violations(ltl.Graph{Next: m.next, Holds: m.holds}, specification(f)) {
			trace = trace[:0]
			for _, state := range path[1 : len(path)-1] {
				trace = append(trace, m.steps[state])
			}
			if !yield(trace) {
				return
			}
		}
	}
}
