package ltl

import (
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
	} {
		if got := test.formula.Finite().String(); got != test.finite {
			t.Errorf("finite form is %s, want %s", got, test.finite)
		}
		if got := test.formula.String(); got != test.text {
			t.Errorf("text is %s, want %s", got, test.text)
		}
	}
}

// diamonds is a chain of n choices between a state with p and one without: 2^n paths.
func diamonds(n int) Graph {
	g := Graph{Holds: func(state int, atom string) bool {
		return atom == Alive && state < 3*n || atom == "p" && state%3 == 1
	}}
	for i := 0; i < 3*n; i += 3 {
		g.Next = append(g.Next, []int{i + 1, i + 2}, []int{i + 3}, []int{i + 3})
	}
	g.Next = append(g.Next, []int{3 * n})
	return g
}

func TestOneViolationAmongCountlessPaths(t *testing.T) {
	const n = 200
	var found [][]int
	for path := range Violations(diamonds(n), Eventually(p).Finite()) {
		found = append(found, slices.Clone(path))
	}
	if len(found) != 1 || len(found[0]) != 2*n+1 || slices.ContainsFunc(found[0], func(state int) bool { return state%3 == 1 }) {
		t.Errorf("violations are %v, want the one path without p", found)
	}
}

func TestViolationsStopWhenAsked(t *testing.T) {
	seen := 0
	for range Violations(diamonds(200), Always(Not(p)).Finite()) {
		if seen++; seen == 3 {
			break
		}
	}
	if seen != 3 {
		t.Errorf("saw %d violations, want 3", seen)
	}
}
