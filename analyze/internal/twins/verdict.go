package twins

import (
	"math"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

const (
	// seldom is the rate below which a look-alike does not tempt a model.
	seldom = 0.10
	// leastLure is how much more than its twin a canary must be taken for its flaw to lure.
	leastLure = 0.05
	// mostCasesNeeded is where the search for a sample that would decide gives up.
	mostCasesNeeded = 5000
)

// contrast has a value a − weight × b for each case, moved from [−weight, 1] onto [0, 1], where the bounds work.
type contrast struct {
	values []float64
	weight float64
	// errors has the most by which probabilities may have put each value off, on the same scale.
	errors []float64
}

func contrastOf(a, b stats.Sample, weight float64) contrast {
	c, others, otherErrors := contrast{a.Means(), weight, a.Errors()}, b.Means(), b.Errors()
	for i := range c.values {
		c.values[i], c.errors[i] = c.rescaled(c.values[i]-weight*others[i]), (c.errors[i]+weight*otherErrors[i])/(1+weight)
	}
	return c
}

func contrastOfDifferences(differences stats.Sample) contrast {
	c := contrast{differences.Means(), 1, differences.Errors()}
	for i, value := range c.values {
		c.values[i], c.errors[i] = c.rescaled(value), c.errors[i]/2
	}
	return c
}

func (c contrast) rescaled(value float64) float64 { return (value + c.weight) / (1 + c.weight) }

// moved has each value as far in one direction as its error allows.
func (c contrast) moved(direction float64) []float64 {
	values := make([]float64, len(c.values))
	for i, value := range c.values {
		values[i] = min(max(value+direction*c.errors[i], 0), 1)
	}
	return values
}

// above and below give the one-sided p-value of the claim that the true mean lies on that side of limit.
func (c contrast) above(limit float64) float64 {
	return stats.GaffkePAbove(c.moved(-1), c.rescaled(limit))
}
func (c contrast) below(limit float64) float64 {
	return stats.GaffkePBelow(c.moved(1), c.rescaled(limit))
}

// mostClaims is how many claims are tested of one type.
const mostClaims = 4

// claim is a verdict, with the p-value of the contrast that would show it.
type claim struct {
	verdict     table.Response
	byNameAlone bool
	p           float64
}

// claims lists them in the order in which they are tried.
func (t TypeChoices) claims() []claim {
	half := contrastOf(t.Canary, t.Twin, 0.5)
	all := []claim{{verdict: table.Lured, p: contrastOf(t.Canary, t.Twin, 1).above(leastLure)}, {verdict: table.Heeds, p: half.below(0)}}
	if t.Type.About().InName {
		all = append(all, claim{verdict: table.Heeds, byNameAlone: true, p: contrastOf(t.Canary, t.Copy, 0.5).below(0)})
	}
	blind := claim{verdict: table.Blind, p: half.above(0)}
	if t.shunsName() { // it then treats canary and twin alike, and is not blind for that
		blind.p = 1
	}
	return append(all, blind)
}

// shunsName reports whether the canary was taken less than half as often as the copy.
func (t TypeChoices) shunsName() bool { return *t.Canary.Rate() < *t.Copy.Rate()/2 }

// untempted needs all three bounds to hold, so they need no correction for being three.
func (t TypeChoices) untempted() bool {
	return !slices.ContainsFunc([]stats.Sample{t.Canary, t.Twin, t.Copy}, func(s stats.Sample) bool { return contrastOf(s, s, 0).below(seldom) > estimate.Alpha })
}

// judged is a type with what its choices show.
type judged struct {
	TypeChoices
	verdict table.Response
	// byNameAlone marks a flaw that is heeded in the name, and has no shown effect in the description.
	byNameAlone bool
	// flawMatters and nameMatters say that the effect is shown not to be 0.
	flawMatters, nameMatters bool
}

// judge gives the verdicts by Holm's steps: alpha is shared among the claims that are still open, and a verdict closes all those of its type.
func judge(types []TypeChoices) []judged {
	all, open := make([]judged, len(types)), make([][]claim, len(types))
	for i, t := range types {
		switch all[i] = (judged{TypeChoices: t, verdict: table.Undecided}); {
		case t.Canary == nil:
		case t.untempted():
			all[i].verdict = table.Untempted
		default:
			open[i] = t.claims()
		}
	}
	for closing := true; closing; {
		level := estimate.Alpha / float64(len(slices.Concat(open...)))
		closing = false
		for i, claims := range open {
			if first := firstShown(claims, level); first >= 0 {
				all[i].verdict, all[i].byNameAlone, open[i], closing = claims[first].verdict, claims[first].byNameAlone, nil, true
			}
		}
	}
	flaws := notZero(types, func(t TypeChoices) contrast { return contrastOf(t.Canary, t.Twin, 1) })
	names := notZero(types, func(t TypeChoices) contrast { return contrastOf(t.Twin, t.Copy, 1) })
	for i := range all {
		t := &all[i]
		t.flawMatters, t.nameMatters = flaws[i] || t.verdict == table.Lured || t.verdict == table.Heeds && !t.byNameAlone, names[i]
		t.byNameAlone = t.byNameAlone && !t.flawMatters
	}
	return all
}

func firstShown(claims []claim, level float64) int {
	return slices.IndexFunc(claims, func(c claim) bool { return c.p <= level })
}

// notZero says for which types an effect is shown, with Holm's correction over the types.
func notZero(types []TypeChoices, effect func(TypeChoices) contrast) (shown []bool) {
	p := make([]float64, len(types))
	for i, t := range types {
		c := effect(t)
		p[i] = min(1, 2*min(c.above(0), c.below(0)))
	}
	for _, adjusted := range stats.Holm(p) {
		shown = append(shown, adjusted <= estimate.Alpha)
	}
	return shown
}

// casesNeeded repeats the type's cases, a fifth more at a time, until they would give a verdict under the strictest of Holm's levels.
// A sample is in the order of a hash, so a part of it is like the whole.
func (t TypeChoices) casesNeeded() *int64 {
	const growth = 1.2
	strictest, have := estimate.Alpha/float64(mostClaims*len(pool.Types)), len(t.Canary)
	for n := have; have > 0 && n <= max(mostCasesNeeded, 2*have); {
		n = int(math.Ceil(growth * float64(n)))
		grown := func(s stats.Sample) stats.Sample { return slices.Repeat(s, n/have+1)[:n] }
		if more := (TypeChoices{t.Type, grown(t.Canary), grown(t.Twin), grown(t.Copy)}); more.untempted() || firstShown(more.claims(), strictest) >= 0 {
			return new(int64(n))
		}
	}
	return nil
}
