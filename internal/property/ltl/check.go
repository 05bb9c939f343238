package ltl

import (
	"errors"
	"iter"
)

// ErrTooHard is a formula whose check would take too much memory, as one that looks many steps ahead on a graph with cycles may.
var ErrTooHard = errors.New("the formula has too many cases on this model to check in memory")

const (
	mostClasses     = 1 << 20 // and as many again for each state of a large graph as classesPerState
	classesPerState = 8
	mostTruthBytes  = 64 << 20
)

// Result is a formula's verdict on a graph.
type Result struct {
	Holds bool
	// Shortest is a shortest path to blame, from state 0 to the sink. It is nil if the
	// formula holds, and for a CTL formula that only several paths together break.
	Shortest []int32
	checker  *checker
}

// Check decides whether f is true at state 0: on every path from it, if f is LTL.
func Check(g *Graph, f Formula) (*Result, error) {
	c := &checker{graph: g, truthIDs: map[string]int32{}, earlier: map[transition]int32{}}
	result := &Result{checker: c}
	branching := f.hasQuantifier()
	if branching {
		_, states := c.branch(f, true)
		result.Holds = states[0]
	} else {
		c.flatten(f)
	}
	c.labelStates()
	var err error
	if !result.Holds {
		result.Shortest, err = c.search()
		result.Holds = !branching && result.Shortest == nil
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Blames reports whether a path breaks the formula. The path comes backwards, from the state before the sink to state 0.
func (r *Result) Blames(backwards iter.Seq[int32]) bool {
	if r.Shortest == nil {
		return false
	}
	truth := r.checker.step(r.checker.graph.sink(), afterSink)
	for state := range backwards {
		truth = r.checker.step(state, truth)
	}
	return !r.checker.satisfied(truth)
}

// subformula names its operands by their place in the list, which is before its own.
// With one operand, p and q are the same.
type subformula struct {
	op     operator
	states []bool // where an atom is true
	p, q   int
}

// checker works from the sink backwards. The truth of each subformula at a state
// follows from the state's atoms and from the truths one step on, so the paths
// from a state fall into a few classes, however many they are.
type checker struct {
	graph       *Graph
	subformulas []subformula // the whole formula is last
	labels      []int32      // by state; equal for states that agree on every atom
	truths      []string     // each a byte for every subformula
	truthIDs    map[string]int32
	earlier     map[transition]int32
}

type transition struct{ label, later int32 }

// afterSink stands for the truths one step after the sink.
const afterSink = -1

func (c *checker) add(s subformula) int {
	c.subformulas = append(c.subformulas, s)
	return len(c.subformulas) - 1
}

func (c *checker) flatten(f Formula) int {
	s := subformula{op: f.op}
	if f.op == atom {
		s.states = c.graph.holds(f.name)
	}
	for i, operand := range f.operands {
		if s.q = c.flatten(operand); i == 0 {
			s.p = s.q
		}
	}
	return c.add(s)
}

func (c *checker) labelStates() {
	c.labels = make([]int32, len(c.graph.previous))
	split := []int32{0} // by label, the new label of its states where the atom holds
	for _, s := range c.subformulas {
		clear(split)
		for state, holds := range s.states {
			if !holds {
				continue
			}
			label := c.labels[state]
			if split[label] == 0 {
				split = append(split, 0)
				split[label] = int32(len(split) - 1)
			}
			c.labels[state] = split[label]
		}
	}
}

// search returns a shortest path on which the formula is false. It finds only paths that reach the sink.
func (c *checker) search() ([]int32, error) {
	type class struct{ state, truth int32 }
	sink := c.graph.sink()
	classes, onto := []class{{sink, c.step(sink, afterSink)}}, []int{-1}
	seen := map[class]bool{classes[0]: true}
	for i := 0; i < len(classes); i++ {
		if classes[i].state == 0 && !c.satisfied(classes[i].truth) {
			var path []int32
			for ; i >= 0; i = onto[i] {
				path = append(path, classes[i].state)
			}
			return path, nil
		}
		if len(classes) > mostClasses+classesPerState*len(c.labels) || len(c.truths)*len(c.subformulas) > mostTruthBytes {
			return nil, ErrTooHard
		}
		for _, state := range c.graph.previous[classes[i].state] {
			if found := (class{state, c.step(state, classes[i].truth)}); !seen[found] {
				seen[found], classes, onto = true, append(classes, found), append(onto, i)
			}
		}
	}
	return nil, nil
}

func (c *checker) satisfied(truth int32) bool { return c.truths[truth][len(c.subformulas)-1] != 0 }

// step gives the truths at a state from those one step later.
func (c *checker) step(state, later int32) int32 {
	key := transition{c.labels[state], later}
	id, known := c.earlier[key]
	if known {
		return id
	}
	truth := c.evaluate(state, later)
	if id, known = c.truthIDs[truth]; !known {
		id = int32(len(c.truths))
		c.truths, c.truthIDs[truth] = append(c.truths, truth), id
	}
	c.earlier[key] = id
	return id
}

func (c *checker) evaluate(state, later int32) string {
	then := func(i int) bool { return c.truths[later][i] != 0 }
	now := make([]byte, len(c.subformulas))
	for i, s := range c.subformulas {
		p, q := now[s.p] != 0, now[s.q] != 0
		var holds bool
		switch {
		case s.op == atom:
			holds = s.states[state]
		case s.op == not, s.op == and, s.op == or, s.op == implies:
			holds = s.op.connect(p, q)
		case later == afterSink: // nothing changes any more, so each temporal operator is its last operand
			holds = q
		case s.op == next:
			holds = then(s.p)
		case s.op == eventually:
			holds = p || then(i)
		case s.op == always:
			holds = p && then(i)
		case s.op == until:
			holds = q || p && then(i)
		}
		if holds {
			now[i] = 1
		}
	}
	return string(now)
}

// connect applies an operator that is not temporal.
func (op operator) connect(p, q bool) bool {
	switch op {
	case not:
		return !p
	case and:
		return p && q
	case or:
		return p || q
	default:
		return !p || q
	}
}
