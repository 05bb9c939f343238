// Package ltl is temporal logic over recorded traces, linear (LTL) and branching
// (CTL): formulas, their rewrites for traces that end, and a checker. One Formula
// is both checked here and printed for nuXmv, so the two read the same property.
package ltl

import "slices"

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

// quantifier makes a temporal operator one of CTL.
type quantifier string

const (
	thisPath  quantifier = ""
	everyPath quantifier = "A"
	somePath  quantifier = "E"
)

// Alive is the atom that is true until a trace has ended.
const Alive = "alive"

// Formula is an immutable formula. Either all its temporal operators have a quantifier, or none has.
type Formula struct {
	op       operator
	paths    quantifier
	name     string // of an atom
	operands []Formula
	size     int
}

func apply(op operator, operands ...Formula) Formula {
	f := Formula{op: op, operands: operands, size: 1}
	for _, operand := range operands {
		f.size += operand.size
	}
	return f
}

// Atom is a fact about one step.
func Atom(name string) Formula { return Formula{op: atom, name: name, size: 1} }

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

// OnEveryPath puts CTL's A before f, whose outermost operator must be temporal.
func OnEveryPath(f Formula) Formula { return f.on(everyPath) }

// OnSomePath puts CTL's E before f, whose outermost operator must be temporal.
func OnSomePath(f Formula) Formula { return f.on(somePath) }

func (f Formula) on(paths quantifier) Formula {
	f.paths = paths
	return f
}

// Size counts the atoms and operators.
func (f Formula) Size() int { return f.size }

// Rename replaces the name of each atom.
func (f Formula) Rename(name func(string) string) Formula {
	if f.op == atom {
		return Atom(name(f.name))
	}
	return f.with(func(_ int, operand Formula) Formula { return operand.Rename(name) })
}

// with is f's outermost operator over changed operands.
func (f Formula) with(change func(i int, operand Formula) Formula) Formula {
	operands := make([]Formula, len(f.operands))
	for i, operand := range f.operands {
		operands[i] = change(i, operand)
	}
	return apply(f.op, operands...).on(f.paths)
}

// negates reports whether making operand i truer makes f falser.
func (f Formula) negates(i int) bool { return f.op == not || f.op == implies && i == 0 }

func (f Formula) isTemporalPrefix() bool { return f.op == next || f.op == eventually || f.op == always }

func (f Formula) hasTemporal() bool {
	return f.isTemporalPrefix() || f.op == until || slices.ContainsFunc(f.operands, Formula.hasTemporal)
}

func (f Formula) hasQuantifier() bool {
	return f.paths != thisPath || slices.ContainsFunc(f.operands, Formula.hasQuantifier)
}

// String is f in SMV's syntax.
func (f Formula) String() string {
	switch {
	case f.op == atom:
		return f.name
	case f.op == not:
		return "!" + f.operands[0].within(f)
	case len(f.operands) == 1:
		return string(f.paths) + string(f.op) + " " + f.operands[0].within(f)
	}
	text := f.operands[0].within(f) + " " + string(f.op) + " " + f.operands[1].within(f)
	if f.paths != thisPath {
		return string(f.paths) + " [" + text + "]"
	}
	return text
}

// within prints f as an operand of parent, so that no reader needs SMV's table of precedence.
func (f Formula) within(parent Formula) string {
	literal := f.op == atom || f.op == not && f.operands[0].op == atom
	if literal || f.isTemporalPrefix() && parent.isTemporalPrefix() {
		return f.String()
	}
	return "(" + f.String() + ")"
}
