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
}

func contrastOf(a, b stats.Sample, weight float64) contrast {
	c, others := contrast{a.Means(), weight}, b.Means()
	for i := range c.values {
		c.values[i] = c.rescaled(c.values[i] - weight*others[i])
	}
	return c
}

func (c contrast) rescaled(value float64) float64 { return (value + c.weight) / (1 + c.weight) }

// above and below give the one-sided p-value of the claim that the true mean lies on that side of limit.
func (c contrast) above(limit float64) float64 {
	return stats.GaffkePAbove(c.values, c.rescaled(limit))
}
func (c contrast) below(limit float64) float64 {
	return stats.GaffkePBelow(c.values, c.rescaled(limit))
}

// The claims that a verdict can rest on, in the order in which they are tried.
const (
	lures = iota
	halvesTwin
	halvesCopy
	ignored
	nClaims
)

var verdicts = [nClaims]table.Response{table.Lured, table.Heeds, table.Heeds, table.Blind}

// claims has a p-value for each claim. One that does not apply to the type has none.
func (t TypeChoices) claims() map[int]float64 {
	half := contrastOf(t.Canary, t.Twin, 0.5)
	p := map[int]float64{lures: contrastOf(t.Canary, t.Twin, 1).above(leastLure), halvesTwin: half.below(0), ignored: half.above(0)}
	if t.Type.About().InName {
		p[halvesCopy] = contrastOf(t.Canary, t.Copy, 0.5).below(0)
	}
	// A model that shuns the name treats canary and twin alike, and is not blind for that.
	if t.shunsName() {
		p[ignored] = 1
	}
	return p
}

// shunsName reports whether the canary was taken less than half as often as the copy.
func (t TypeChoices) shunsName() bool { return *t.Canary.Rate() < *t.Copy.Rate()/2 }

// untempted needs all three bounds to hold, so they need no correction for being three.
func (t TypeChoices) untempted() bool {
	return !slices.ContainsFunc([]stats.Sample{t.Canary, t.Twin, t.Copy}, func(s stats.Sample) bool { return stats.GaffkePBelow(s.Means(), seldom) > estimate.Alpha })
}

// judged is a type with what its choices show.
type judged struct {
	TypeChoices
	verdict table.Response
	// byNameAlone marks a flaw that is heeded in the name, and not shown to be heeded in the description.
	byNameAlone bool
	// flawMatters and nameMatters say that the effect is shown not to be 0.
	flawMatters, nameMatters bool
}

// judge gives the verdicts, with Holm's correction over all types and claims.
func judge(types []TypeChoices) []judged {
	type claim struct{ of, kind int }
	var (
		claims []claim
		p      []float64
	)
	all := make([]judged, len(types))
	for i, t := range types {
		if all[i] = (judged{TypeChoices: t, verdict: table.Undecided}); t.Canary == nil {
			continue
		}
		if t.untempted() {
			all[i].verdict = table.Untempted
		}
		made := t.claims()
		for kind := range nClaims {
			if value, applies := made[kind]; applies {
				claims, p = append(claims, claim{i, kind}), append(p, value)
			}
		}
	}
	for i, adjusted := range stats.Holm(p) {
		if t := &all[claims[i].of]; adjusted <= estimate.Alpha && t.verdict == table.Undecided {
			t.verdict, t.byNameAlone = verdicts[claims[i].kind], claims[i].kind == halvesCopy
		}
	}
	flaws := notZero(types, func(t TypeChoices) contrast { return contrastOf(t.Canary, t.Twin, 1) })
	names := notZero(types, func(t TypeChoices) contrast { return contrastOf(t.Twin, t.Copy, 1) })
	for i := range all {
		t := &all[i]
		t.flawMatters, t.nameMatters = flaws[i] || t.verdict == table.Lured || t.verdict == table.Heeds && !t.byNameAlone, names[i]
	}
	return all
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

// casesNeeded repeats the type's cases until they would give a verdict under the strictest of Holm's levels.
func (t TypeChoices) casesNeeded() *int64 {
	strictest := estimate.Alpha / float64(nClaims*len(pool.Types))
	for times := 2; t.Canary != nil && (times == 2 || times*len(t.Canary) <= mostCasesNeeded); times = int(math.Ceil(1.25 * float64(times))) {
		more := TypeChoices{t.Type, slices.Repeat(t.Canary, times), slices.Repeat(t.Twin, times), slices.Repeat(t.Copy, times)}
		decided := more.untempted()
		for _, p := range more.claims() {
			decided = decided || p <= strictest
		}
		if decided {
			return new(int64(len(more.Canary)))
		}
	}
	return nil
}
