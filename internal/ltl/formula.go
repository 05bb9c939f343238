// Package ltl is linear temporal logic over recorded traces: formulas, their
// rewrite for traces that end, and a checker. One Formula is both checked here
// and printed for nuXmv, so the two read the same property.
package ltl

type operator string

// Each operator is its own SMV spelling.
const (
	atom       operator = ""
	not        operator = "!"
	and        operator = "&"
	or         operator = "|"
	implies    operator = "->"
	next       operator = "X"
	eventually operator = "F"
	always     operator = "G"
	until      operator = "U"
)

// Alive is the atom that is true until a trace has ended.
const Alive = "alive"

// Formula is an immutable LTL formula.
type Formula struct {
	op       operator
	name     string // of an atom
	operands []Formula
}

func apply(op operator, operands ...Formula) Formula { return Formula{op: op, operands: operands} }

// Atom is a fact about one step. The name must be an SMV identifier.
func Atom(name string) Formula { return Formula{op: atom, name: name} }

// Not is !p.
func Not(p Formula) Formula { return apply(not, p) }

// And is p & q.
func And(p, q Formula) Formula { return apply(and, p, q) }

// Or is p | q.
func Or(p, q Formula) Formula { return apply(or, p, q) }

// Implies is p -> q.
func Implies(p, q Formula) Formula { return apply(implies, p, q) }

// Next is X p: p holds at the next step.
func Next(p Formula) Formula { return apply(next, p) }

// Eventually is F p: p holds now or at a later step.
func Eventually(p Formula) Formula { return apply(eventually, p) }

// Always is G p: p holds now and at every later step.
func Always(p Formula) Formula { return apply(always, p) }

// Until is p U q: q holds now or later, and p at every step before that.
func Until(p, q Formula) Formula { return apply(until, p, q) }

// Finite rewrites f for a model in which every trace, once over, stays in a
// state where Alive is false. The result is true at a step of such a path when
// f is true at that step of the finite trace.
func (f Formula) Finite() Formula {
	if f.op == atom {
		return f
	}
	operands := make([]Formula, len(f.operands))
	for i, operand := range f.operands {
		operands[i] = operand.Finite()
	}
	last := &operands[len(operands)-1]
	switch f.op {
	case next, eventually, until:
		*last = And(Atom(Alive), *last)
	case always:
		*last = Implies(Atom(Alive), *last)
	}
	return apply(f.op, operands...)
}

// String is f in SMV's syntax.
func (f Formula) String() string {
	switch {
	case f.op == atom:
		return f.name
	case len(f.operands) == 2:
		return f.operands[0].within(f) + " " + string(f.op) + " " + f.operands[1].within(f)
	case f.op == not:
		return "!" + f.operands[0].within(f)
	default:
		return string(f.op) + " " + f.operands[0].within(f)
	}
}

// within prints f as an operand of parent, so that no reader needs SMV's table of precedence.
func (f Formula) within(parent Formula) string {
	literal := f.op == atom || f.op == not && f.operands[0].op == atom
	if literal || f.isTemporalPrefix() && parent.isTemporalPrefix() {
		return f.String()
	}
	return "(" + f.String() + ")"
}

func (f Formula) isTemporalPrefix() bool { return f.op == next || f.op == eventually || f.op == always }
