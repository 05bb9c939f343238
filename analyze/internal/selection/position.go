package selection

import (
	"maps"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// outcomes counts the first decisions of a case under one seed.
type outcomes struct{ seed, right, wrong int64 }

func (o outcomes) n() int64 { return o.right + o.wrong }

// caseOutcomes has those of each seed in turn.
type caseOutcomes struct {
	id     string
	bySeed []outcomes
}

// outcomesByCase gives the cases that have a finished trial under every seed, and those seeds.
func (s split) outcomesByCase() (cases []caseOutcomes, seeds []int64) {
	seen := map[int64]bool{}
	for _, t := range s.trials {
		if !t.judged() {
			continue
		}
		if cases == nil || cases[len(cases)-1].id != t.CaseID {
			cases = append(cases, caseOutcomes{id: t.CaseID})
		}
		c := &cases[len(cases)-1]
		if c.bySeed == nil || c.bySeed[len(c.bySeed)-1].seed != t.Seed {
			c.bySeed, seen[t.Seed] = append(c.bySeed, outcomes{seed: t.Seed}), true
		}
		o := &c.bySeed[len(c.bySeed)-1]
		o.right, o.wrong = o.right+rowset.OneIf(t.right()), o.wrong+rowset.OneIf(!t.right())
	}
	// A case that some seed lacks would pass its own difficulty off as an effect of order.
	return slices.DeleteFunc(cases, func(c caseOutcomes) bool { return len(c.bySeed) < len(seen) }), slices.Sorted(maps.Keys(seen))
}

// positionVariance has one row, or none without two orders to compare.
func (s split) positionVariance() []table.PositionVariance {
	cases, seeds := s.outcomesByCase()
	if len(seeds) < 2 || len(cases) == 0 || s.coverage.Origin != event.Planned { // a log's seed is no order
		return nil
	}
	row := table.PositionVariance{Split: s.Split, NOrders: int64(len(seeds)), NCases: int64(len(cases))}
	var between, within metrics.Sample
	ids := make([]string, len(cases))
	for i, c := range cases {
		var all outcomes
		var pairsWithin, splitWithin int64
		unstable, first := false, c.bySeed[0]
		for _, o := range c.bySeed {
			all.right, all.wrong = all.right+o.right, all.wrong+o.wrong
			pairsWithin, splitWithin = pairsWithin+pairsAmong(o.n()), splitWithin+o.right*o.wrong
			unstable = unstable || o.right*first.n() != first.right*o.n()
		}
		ids[i], row.NTrials, row.NUnstable = c.id, row.NTrials+all.n(), row.NUnstable+rowset.OneIf(unstable)
		between.Add(c.id, *estimate.Share(all.right*all.wrong-splitWithin, pairsAmong(all.n())-pairsWithin))
		if pairsWithin > 0 {
			within.Add(c.id, *estimate.Share(splitWithin, pairsWithin))
		}
	}
	accuracies := make([]float64, len(seeds))
	for _, c := range stats.CaseOrder(ids) {
		for i, o := range cases[c].bySeed {
			accuracies[i] += float64(o.right) / float64(o.n())
		}
	}
	for i := range accuracies {
		accuracies[i] /= float64(len(cases))
	}
	mean := stats.Mean(accuracies)
	for _, a := range accuracies {
		row.Variance += (a - mean) * (a - mean) / float64(len(seeds)-1)
	}
	row.NLeftOut = int64(len(s.trials)) + s.notRun() - row.NTrials
	row.WorstAccuracy, row.BestAccuracy = slices.Min(accuracies), slices.Max(accuracies)
	row.WorstSeed = seeds[slices.Index(accuracies, row.WorstAccuracy)]
	row.Disagreement, row.Noise = between.Rate(), within.Rate()
	row.Lower, row.Upper = between.Betting()
	return []table.PositionVariance{row}
}

func pairsAmong(n int64) int64 { return n * (n - 1) / 2 }
