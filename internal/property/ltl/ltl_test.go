package ltl

import (
	"errors"
	"slices"
	"testing"
)

// The random comparison with the semantics, and with NuSMV, is in package nuxmv, which builds the graphs.

var p, q = Atom("p"), Atom("q")

func TestFiniteText(t *testing.T) {
	for _, test := range []struct {
		formula      Formula
		text, finite string
	}{
		{Next(p), "X p", "X (alive & p)"},
		{Eventually(Not(p)), "F !p", "F (alive & !p)"},
		{Always(Or(p, q)), "G (p | q)", "G (alive -> (p | q))"},
		{Until(Next(p), q), "(X p) U q", "(X (alive & p)) U (alive & q)"},
		{Not(Always(Eventually(p))), "!(G F p)", "!(G (alive -> (F (alive & p))))"},
		{Implies(Implies(p, q), Not(Not(p))), "(p -> q) -> (!!p)", "(p -> q) -> (!!p)"},
		{OnEveryPath(Next(OnSomePath(Next(p)))), "AX EX p", "AX (alive -> (EX (alive & p)))"},
		{OnSomePath(Always(OnEveryPath(Eventually(p)))), "EG AF p", "EG (alive -> (AF (alive & p)))"},
		{OnEveryPath(Until(p, OnSomePath(Until(p, q)))), "A [p U (E [p U q])]", "A [p U (alive & (E [p U (alive & q)]))]"},
	} {
		if got := test.formula.Finite().String(); got != test.finite {
			t.Errorf("finite form is %s, want %s", got, test.finite)
		}
		if got := test.formula.String(); got != test.text {
			t.Errorf("text is %s, want %s", got, test.text)
		}
	}
}

func graphOf(next [][]int32, hasP func(state int) bool) *Graph {
	return NewGraph(next, func(atom string) []bool {
		truth := make([]bool, len(next))
		for state := range len(next) - 1 {
			truth[state] = atom == Alive || hasP(state)
		}
		return truth
	})
}

func TestOneViolationAmongCountlessPaths(t *testing.T) {
	// A chain of n choices between a state with p and one without has 2^n paths.
	const n = 200
	var next [][]int32
	for i := int32(0); i < 3*n; i += 3 {
		next = append(next, []int32{i + 1, i + 2}, []int32{i + 3}, []int32{i + 3})
	}
	result, err := Check(graphOf(append(next, []int32{3 * n}), func(state int) bool { return state%3 == 1 }), Eventually(p).Finite())
	if err != nil || result.Holds || len(result.Shortest) != 2*n+1 || slices.ContainsFunc(result.Shortest, func(state int32) bool { return state%3 == 1 }) {
		t.Errorf("the result is %+v, %v; want the one path without p", result, err)
	}
}

func TestAFormulaWithTooManyCasesIsRefused(t *testing.T) {
	// Any sequence of p and !p is a path, and the formula must remember the next 200 steps.
	g := graphOf([][]int32{{1, 2}, {1, 2, 3}, {1, 2, 3}, {3}}, func(state int) bool { return state == 1 })
	ahead := p
	for range 200 {
		ahead = Next(ahead)
	}
	if _, err := Check(g, Or(ahead, Not(ahead)).Finite()); !errors.Is(err, ErrTooHard) {
		t.Errorf("the error is %v", err)
	}
}
