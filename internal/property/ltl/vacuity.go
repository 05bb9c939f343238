package ltl

// Untriggered returns a formula that says that f's trigger never occurs, and so
// implies f. It knows the usual shapes: G (p -> q), p -> q, "no q before p", and
// conjunctions of these.
func (f Formula) Untriggered() (Formula, bool) {
	switch {
	case f.op == implies:
		return Not(f.operands[0]), true
	case f.op == always && f.paths != somePath:
		inner, ok := f.operands[0].Untriggered()
		return Always(inner).on(f.paths), ok
	case f.op == not && f.operands[0].op == until && f.operands[0].paths != everyPath:
		return Not(Eventually(f.operands[0].operands[1]).on(f.operands[0].paths)), true
	case f.op == or && f.operands[0].op == until && f.operands[1].op == always: // a weak until
		return f.operands[1], true
	case f.op == and:
		p, pOK := f.operands[0].Untriggered()
		q, qOK := f.operands[1].Untriggered()
		return And(p, q), pOK && qOK
	}
	return Formula{}, false
}
