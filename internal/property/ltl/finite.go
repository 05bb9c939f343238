package ltl

// Finite rewrites f for a model in which every trace, once over, stays in a
// state where Alive is false. The result is true at a step of such a path when
// f is true at that step of the finite trace.
func (f Formula) Finite() Formula {
	if f.op == atom {
		return f
	}
	return f.with(func(i int, operand Formula) Formula {
		operand = operand.Finite()
		switch {
		case f.op == always, f.op == next && f.paths == everyPath:
			return Implies(Atom(Alive), operand)
		case f.op == next, f.op == eventually, f.op == until && i == 1:
			return And(Atom(Alive), operand)
		}
		return operand
	})
}

// Lenient gives f the benefit of the doubt from a last step at which the atom
// cut holds. So the result is false on a trace that was cut short only if the
// steps before the cut already break f. On any other trace it equals f.
func (f Formula) Lenient(cut string) Formula { return f.atCut(Atom(cut), true) }

// atCut rewrites f so that it has the given truth at the cut.
func (f Formula) atCut(cut Formula, truth bool) Formula {
	if f.hasTemporal() {
		outer := f
		f = f.with(func(i int, operand Formula) Formula { return operand.atCut(cut, truth != outer.negates(i)) })
		if f.op != next { // the others take their truth at a last step from their operands
			return f
		}
	}
	if truth {
		return Or(cut, f)
	}
	return And(Not(cut), f)
}
