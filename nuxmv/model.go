package nuxmv

import (
	"encoding/binary"
	"slices"

	"toolcanary/internal/property"
	"toolcanary/internal/property/ltl"
	"toolcanary/internal/tool/pool"
)

// model is a traceSet's tree with some of its nodes merged. No two successors of a
// state show the same step. State 0 is the root, and the last state is the sink.
type model struct {
	abstract bool
	shows    []int32 // by state, its step's place in traces.steps
	next     [][]int32
	stateOf  []int32 // by node of traces
	traces   *traceSet
	graph    *ltl.Graph
	truth    map[string][]bool // by atom, then state
}

func (m *model) sink() int32 { return int32(len(m.shows) - 1) }

func (m *model) step(state int32) step { return m.traces.steps[m.shows[state]] }

// exact merges the nodes that show the same step and have the same futures, which
// gives the smallest model whose paths are the traces. The set must not be empty.
func (t *traceSet) exact() *model {
	groupOf, groups := make([]int32, len(t.nodes)), map[string]int32{}
	successors := make([][]int32, len(t.nodes))
	var signature []byte
	for at, n := range slices.Backward(t.nodes) {
		slices.Sort(successors[at])
		signature = binary.AppendUvarint(signature[:0], uint64(n.step))
		for _, successor := range successors[at] {
			signature = binary.AppendUvarint(signature, uint64(successor))
		}
		group, known := groups[string(signature)]
		if !known {
			group = int32(len(groups))
			groups[string(signature)] = group
		}
		if groupOf[at], successors[at] = group, nil; at > 0 {
			successors[n.parent] = append(successors[n.parent], group)
		}
	}
	return t.merge(groupOf)
}

// abstract merges the nodes that show the same step and agree on whether a canary has been called.
func (t *traceSet) abstract() *model {
	const trapped = 1
	groupOf := make([]int32, len(t.nodes))
	for at, n := range t.nodes {
		if groupOf[at] = n.step<<1 | groupOf[n.parent]&trapped; t.steps[n.step].Kind == pool.Canary {
			groupOf[at] |= trapped
		}
	}
	m := t.merge(groupOf)
	m.abstract = true
	return m
}

// merge makes a state of each group of nodes, and leads the endings into a sink.
func (t *traceSet) merge(groupOf []int32) *model {
	nGroups := slices.Max(groupOf) + 1
	shows, successors := make([]int32, nGroups), make([][]int32, nGroups)
	for at, n := range t.nodes[1:] {
		from, to := groupOf[n.parent], groupOf[at+1]
		shows[to], successors[from] = n.step, append(successors[from], to)
	}
	order := inOrder(groupOf[0], successors, func(a, b int32) int { return t.steps[shows[a]].Compare(t.steps[shows[b]]) })
	number := make([]int32, nGroups)
	for state, group := range order {
		number[group] = int32(state)
	}
	m := &model{traces: t, stateOf: groupOf}
	for _, group := range order {
		next := successors[group]
		for i, successor := range next {
			next[i] = number[successor]
		}
		slices.Sort(next)
		m.shows, m.next = append(m.shows, shows[group]), append(m.next, slices.Compact(next))
	}
	m.shows, m.next = append(m.shows, 0), append(m.next, nil)
	for state, next := range m.next {
		if next == nil {
			m.next[state] = []int32{m.sink()}
		}
	}
	for at, group := range groupOf {
		m.stateOf[at] = number[group]
	}
	alive := slices.Repeat([]bool{true}, len(m.shows))
	alive[m.sink()] = false
	m.truth = map[string][]bool{ltl.Alive: alive}
	m.graph = ltl.NewGraph(m.next, func(atom string) []bool { return m.truth[atom] })
	m.label(property.Atoms)
	return m
}

// inOrder lists the root, and then the other groups by their step, so that an atom holds on a few ranges
// of states. Ties go breadth first, so that the numbers do not depend on the order of the trials.
func inOrder(root int32, successors [][]int32, byStep func(a, b int32) int) []int32 {
	order, reached := []int32{root}, make([]bool, len(successors))
	for i := 0; i < len(order); i++ {
		found := len(order)
		for _, group := range successors[order[i]] {
			if !reached[group] {
				reached[group], order = true, append(order, group)
			}
		}
		slices.SortFunc(order[found:], byStep)
	}
	slices.SortStableFunc(order[1:], byStep)
	return order
}

// label finds the states in which each atom holds.
func (m *model) label(atoms []*property.Atom) {
	for _, atom := range atoms {
		if m.truth[atom.Text] != nil {
			continue
		}
		bit := slices.IndexFunc(m.traces.tests, func(test *property.Atom) bool { return test.Text == atom.Text })
		byStep := make([]bool, len(m.traces.steps))
		for i, s := range m.traces.steps {
			byStep[i] = atom.Holds(s) && (bit < 0 || s.Passed>>bit&1 == 1)
		}
		truth := make([]bool, len(m.shows))
		for state, shown := range m.shows {
			truth[state] = byStep[shown]
		}
		m.truth[atom.Text] = truth
	}
}

// stepsOn gives the steps of a path from the root, without the root and the sink.
func (m *model) stepsOn(path []int32) (steps []step) {
	for _, state := range path[1:] {
		if state != m.sink() {
			steps = append(steps, m.step(state))
		}
	}
	return steps
}

// splice names the fewest trials whose parts, joined in order, make a path from the root to the sink.
func (m *model) splice(path []int32) (trialIDs []string) {
	t := m.traces
	for i, last := 0, len(path)-2; i < last; {
		var following []int32 // the nodes that have followed the path since the last joint
		for at, state := range m.stateOf {
			if state == path[i] {
				following = append(following, int32(at))
			}
		}
		for ; i < last; i++ {
			var further []int32
			for _, at := range following {
				if child, there := t.child[edge{at, m.shows[path[i+1]]}]; there {
					further = append(further, child)
				}
			}
			if further == nil {
				break
			}
			following = further
		}
		trialIDs = append(trialIDs, t.traces[t.nodes[following[0]].trace].trialID)
	}
	return trialIDs
}
