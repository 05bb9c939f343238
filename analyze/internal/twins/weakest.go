package twins

import (
	"cmp"
	"math"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

// diagnosis is all that one model's choices show.
type diagnosis struct {
	types  []judged
	astray stats.Sample
	// derailing has the types whose canary is shown to keep the model from the right tool too, and by how much.
	derailing map[pool.Type]float64
	// weakest is "" unless one type stands out. tied then has those that lead, if any do.
	weakest pool.Type
	tied    []judged
	p       *float64
}

func diagnose(c Choices) diagnosis {
	d := diagnosis{types: judge(c.Types), astray: c.Astray, derailing: map[pool.Type]float64{}}
	shown := notZero(c.Types, func(t TypeChoices) contrast { return contrastOfDifferences(c.Derailing[t.Type]) })
	for i, t := range c.Types {
		if shown[i] && *c.Derailing[t.Type].Rate() > 0 {
			d.derailing[t.Type] = *c.Derailing[t.Type].Rate()
		}
	}
	// A model that reads no description is blind to every flaw alike, and any leader would be luck.
	if !d.readsFlaws() {
		return d
	}
	contenders := rowset.Where(d.types, func(t judged) bool { return t.isWeak() || t.verdict == table.Undecided && t.Canary != nil })
	slices.SortStableFunc(contenders, func(a, b judged) int { return cmp.Compare(b.rank(), a.rank()) })
	first := slices.IndexFunc(contenders, judged.isWeak)
	if first < 0 {
		return d
	}
	leader := contenders[first]
	d.tied = []judged{leader}
	for _, rival := range slices.Delete(contenders, first, first+1) {
		lead := stats.Differences(leader.flawEffects(), rival.flawEffects())
		p := stats.SignFlip(lead, estimate.Seed)
		// The leader over all its cases may still trail in those that it shares.
		if d.p = new(max(p, table.Value(d.p))); p > estimate.Alpha || stats.Mean(lead) <= 0 {
			d.tied = append(d.tied, rival)
		}
	}
	if len(d.tied) == 1 {
		d.weakest, d.tied = leader.Type, nil
	}
	return d
}

func (d diagnosis) readsFlaws() bool {
	return slices.ContainsFunc(d.types, func(t judged) bool { return t.flawMatters })
}

func (t judged) isWeak() bool { return t.verdict == table.Lured || t.verdict == table.Blind }

// flawEffects is canary less twin, case by case.
func (t TypeChoices) flawEffects() stats.Sample { return t.Canary.Less(t.Twin) }

// rank is the flaw's effect without its rounding error, so that equal effects keep the usual order of types.
func (t TypeChoices) rank() float64 { return math.Round(*t.flawEffects().Rate() * 1e12) }
