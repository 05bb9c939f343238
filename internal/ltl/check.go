package ltl

import (
	"iter"
	"slices"
)

// Graph is a model whose paths start at state 0 and end in a sink: a state
// that is its own only successor. It has no other cycle.
type Graph struct {
	Next  [][]int // the successors of each state, at least one
	Holds func(state int, atom string) bool
}

// Violations yields each path from state 0 to a sink on which f is false, with
// the sink standing for its endless repetition. So f holds when it yields
// nothing. A path is valid until the next is yielded.
//
// The truth of a formula at a state follows from the state's atoms and from
// which subformulas are true one step on. So the paths from a state fall into
// a few classes, which are found from the sinks backwards, once for each state
// however many paths cross it.
func Violations(g Graph, f Formula) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		c := checker{graph: g, classes: make([][]*class, len(g.Next))}
		whole := c.flatten(f)
		for _, paths := range c.classesAt(0) {
			if !paths.truth[whole] && !paths.walk(nil, yield) {
				return
			}
		}
	}
}

// class is the paths from one state that agree on every subformula.
type class struct {
	state int
	truth []bool   // by subformula
	onto  []*class // how the paths go on; empty at a sink
}

func (c *class) walk(path []int, yield func([]int) bool) bool {
	path = append(path, c.state)
	if len(c.onto) == 0 {
		return yield(path)
	}
	for _, rest := range c.onto {
		if !rest.walk(path, yield) {
			return false
		}
	}
	return true
}

// subformula names its operands by their place in the list, which is before its own.
// With one operand, p and q are the same.
type subformula struct {
	op   operator
	name string
	p, q int
}

type checker struct {
	graph       Graph
	subformulas []subformula
	classes     [][]*class // by state, once known
}

func (c *checker) flatten(f Formula) int {
	s := subformula{op: f.op, name: f.name}
	for i, operand := range f.operands {
		if s.q = c.flatten(operand); i == 0 {
			s.p = s.q
		}
	}
	c.subformulas = append(c.subformulas, s)
	return len(c.subformulas) - 1
}

func (c *checker) classesAt(state int) []*class {
	if known := c.classes[state]; known != nil {
		return known
	}
	var classes []*class
	for _, successor := range c.graph.Next[state] {
		if successor == state {
			classes = []*class{{state: state, truth: c.evaluate(state, nil)}}
			break
		}
		for _, rest := range c.classesAt(successor) {
			truth := c.evaluate(state, rest.truth)
			i := slices.IndexFunc(classes, func(other *class) bool { return slices.Equal(other.truth, truth) })
			if i < 0 {
				i, classes = len(classes), append(classes, &class{state: state, truth: truth})
			}
			classes[i].onto = append(classes[i].onto, rest)
		}
	}
	c.classes[state] = classes
	return classes
}

// evaluate gives the truth of each subformula at state from its truth one step
// later, which is nil at a sink.
func (c *checker) evaluate(state int, later []bool) []bool {
	now := make([]bool, len(c.subformulas))
	for i, s := range c.subformulas {
		p, q := now[s.p], now[s.q]
		switch {
		case s.op == atom:
			now[i] = c.graph.Holds(state, s.name)
		case s.op == not:
			now[i] = !p
		case s.op == and:
			now[i] = p && q
		case s.op == or:
			now[i] = p || q
		case s.op == implies:
			now[i] = !p || q
		case later == nil: // nothing changes any more, so each temporal operator is its last operand
			now[i] = q
		case s.op == next:
			now[i] = later[s.p]
		case s.op == eventually:
			now[i] = p || later[i]
		case s.op == always:
			now[i] = p && later[i]
		case s.op == until:
			now[i] = q || p && later[i]
		}
	}
	return now
}
