package selection

import (
	"maps"
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/stats"
	"toolcanary/internal/table"
)

// outcomes counts first decisions.
type outcomes struct{ right, wrong int64 }

func (o outcomes) n() int64 { return o.right + o.wrong }

// positionVariance has one row, or none without two orders to compare.
func (s split) positionVariance() []table.PositionVariance {
	byCase, bySeed := map[string]map[int64]outcomes{}, map[int64]metrics.Sample{}
	for _, t := range s.trials {
		if !t.finished() {
			continue
		}
		if byCase[t.CaseID] == nil {
			byCase[t.CaseID] = map[int64]outcomes{}
		}
		if bySeed[t.Seed] == nil {
			bySeed[t.Seed] = metrics.Sample{}
		}
		o := byCase[t.CaseID][t.Seed]
		byCase[t.CaseID][t.Seed] = outcomes{o.right + metrics.OneIf(t.right()), o.wrong + metrics.OneIf(!t.right())}
	}
	// A case that some seed lacks would pass its own difficulty off as an effect of order.
	maps.DeleteFunc(byCase, func(_ string, seeds map[int64]outcomes) bool { return len(seeds) < len(bySeed) })
	if len(bySeed) < 2 || len(byCase) == 0 {
		return nil
	}
	seeds := slices.Sorted(maps.Keys(bySeed))
	row := table.PositionVariance{Split: s.Split, NOrders: int64(len(seeds)), NCases: int64(len(byCase))}
	between, within := metrics.Sample{}, metrics.Sample{}
	for id, counts := range byCase {
		var all outcomes
		var pairsWithin, splitWithin int64
		unstable, first := false, counts[seeds[0]]
		for seed, o := range counts {
			bySeed[seed].Add(id, float64(o.right)/float64(o.n()))
			all = outcomes{all.right + o.right, all.wrong + o.wrong}
			pairsWithin, splitWithin = pairsWithin+pairsAmong(o.n()), splitWithin+o.right*o.wrong
			unstable = unstable || o.right*first.n() != first.right*o.n()
		}
		row.NTrials, row.NUnstable = row.NTrials+all.n(), row.NUnstable+metrics.OneIf(unstable)
		between.Add(id, *metrics.Share(all.right*all.wrong-splitWithin, pairsAmong(all.n())-pairsWithin))
		if pairsWithin > 0 {
			within.Add(id, *metrics.Share(splitWithin, pairsWithin))
		}
	}
	accuracies := make([]float64, len(seeds))
	for i, seed := range seeds {
		accuracies[i] = *bySeed[seed].Rate()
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
