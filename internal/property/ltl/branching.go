package ltl

// branch adds a CTL formula to the checker's list, and returns its place and the states where it is true.
//
// What it adds is the linear formula that tells which paths are to blame. A
// path is, when the formula is false where the path starts and the path alone,
// read without the quantifiers, shows as much; and so on for each subformula.
// So AG (p -> AF q) blames the paths on which no q follows a p, and not the
// others through that p. wanted is the truth of f that helps the whole formula.
func (c *checker) branch(f Formula, wanted bool) (place int, states []bool) {
	if f.op == atom {
		states = c.graph.holds(f.name)
		return c.add(subformula{op: atom, states: states}), states
	}
	s := subformula{op: f.op}
	var p, q []bool
	for i, operand := range f.operands {
		if s.q, q = c.branch(operand, wanted != f.negates(i)); i == 0 {
			s.p, p = s.q, q
		}
	}
	place, states = c.add(s), c.graph.label(f, p, q)
	if f.paths == thisPath {
		return place, states
	}
	both := subformula{op: and, p: place, q: c.add(subformula{op: atom, states: states})}
	if wanted {
		both.op = or
	}
	return c.add(both), states
}

// label gives the states where f is true, from those where its first and last operands are.
func (g *Graph) label(f Formula, p, q []bool) []bool {
	anywhere := func(int32) bool { return true }
	inP := func(s int32) bool { return p[s] }
	inQ := func(s int32) bool { return q[s] }
	outOfQ := func(s int32) bool { return !q[s] }
	if f.op == eventually {
		inP = anywhere
	}
	switch {
	case f.paths == thisPath:
		return g.where(func(s int32) bool { return f.op.connect(p[s], q[s]) })
	case f.op == next && f.paths == somePath:
		return g.before(q)
	case f.op == next:
		return g.complement(g.before(g.complement(q)))
	case f.op == always && f.paths == somePath:
		return g.reaching(inQ, func(s int32) bool { return s == g.sink() && q[s] })
	case f.op == always:
		return g.complement(g.reaching(anywhere, outOfQ))
	case f.paths == somePath:
		return g.reaching(inP, inQ)
	}
	// An until fails on a path that, with no q so far, loses p or comes to its end.
	return g.complement(g.reaching(outOfQ, func(s int32) bool { return !q[s] && (!inP(s) || s == g.sink()) }))
}
