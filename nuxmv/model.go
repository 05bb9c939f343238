package nuxmv

import (
	"encoding/binary"
	"slices"

	"toolcanary/internal/property"
	"toolcanary/internal/property/ltl"
	"toolcanary/internal/tool/pool"
)

// model is a traceSet's tree with some of its nodes merged into one state: see the package comment.
// No two successors of a state have the same step. State 0 is the root, and the last state is the sink.
type model struct {
	abstract bool
	stepOf   []int32   // for each state, its step's index in traces.steps
	next     [][]int32 // for each state, its successors
	stateOf  []int32   // for each node of traces, the state that it was merged into
	traces   *traceSet
	graph    *ltl.Graph
	truth    map[string][]bool // for each atom, whether it holds in each state
}

func (m *model) sink() int32 { return int32(len(m.stepOf) - 1) }

func (m *model) step(state int32) step { return m.traces.steps[m.stepOf[state]] }

// exact gives the smallest model whose paths are the traces. It goes from the leaves to the root, and puts
// two nodes in one group if they have the same step and their children are in the same groups. The set must not be empty.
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

// abstract merges the nodes that have the same step and agree on whether a canary has been called.
// A group's number is the step's id, with that fact as its lowest bit.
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
	stepOf, successors := make([]int32, nGroups), make([][]int32, nGroups)
	for at, n := range t.nodes[1:] {
		from, to := groupOf[n.parent], groupOf[at+1]
		stepOf[to], successors[from] = n.step, append(successors[from], to)
	}
	order := stateOrder(groupOf[0], successors, func(a, b int32) int { return t.steps[stepOf[a]].Compare(t.steps[stepOf[b]]) })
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
		m.stepOf, m.next = append(m.stepOf, stepOf[group]), append(m.next, slices.Compact(next))
	}
	m.stepOf, m.next = append(m.stepOf, 0), append(m.next, nil)
	for state, next := range m.next {
		if next == nil {
			m.next[state] = []int32{m.sink()}
		}
	}
	for at, group := range groupOf {
		m.stateOf[at] = number[group]
	}
	alive := slices.Repeat([]bool{true}, len(m.stepOf))
	alive[m.sink()] = false
	m.truth = map[string][]bool{ltl.Alive: alive}
	m.graph = ltl.NewGraph(m.next, func(atom string) []bool { return m.truth[atom] })
	m.label(property.Atoms)
	return m
}

// stateOrder lists the root, and then the other groups sorted by their step, so that an atom holds on a few ranges
// of states. Ties are broken breadth first, so that the numbers do not depend on the order of the trials.
func stateOrder(root int32, successors [][]int32, byStep func(a, b int32) int) []int32 {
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
		truth := make([]bool, len(m.stepOf))
		for state, stepID := range m.stepOf {
			truth[state] = byStep[stepID]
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

// trialsCovering names the fewest trials whose parts, joined in order, make the path, which leads from the root to the sink.
// It follows the path in the tree for as long as any trial does, and then starts again from every node of the state it reached.
func (m *model) trialsCovering(path []int32) (trialIDs []string) {
	t := m.traces
	for i, last := 0, len(path)-2; i < last; {
		var following []int32 // the nodes that have followed the path since the last restart
		for at, state := range m.stateOf {
			if state == path[i] {
				following = append(following, int32(at))
			}
		}
		for ; i < last; i++ {
			var further []int32
			for _, at := range following {
				if child, there := t.child[edge{at, m.stepOf[path[i+1]]}]; there {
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
