package selection

import (
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// orders is a row of aggregate.case_orders.
type orders struct {
	Trials       int64     `parquet:"n_trials"`
	Seeds        []int64   `parquet:"seeds"`
	Accuracies   []float64 `parquet:"accuracies"`
	Disagreement *float64  `parquet:"disagreement"`
	Noise        *float64  `parquet:"noise"`
}

// positions has a row for each split that has two orders to compare.
func (a *analysis) positions() (rows []table.PositionVariance) {
	all := perCase[orders](a, "FROM aggregate.case_orders")
	for _, s := range a.splits {
		if variant, _ := config.Condition(s.Condition).Variant(); a.setup != nil && a.setup.Order == config.OrderAsListed && !variant.Shuffled {
			continue // no seed moves a real tool
		}
		seen := map[int64]bool{}
		for _, c := range all[s.Split] {
			for _, seed := range c.Row.Seeds {
				seen[seed] = true
			}
		}
		// A case that some seed lacks would pass its own difficulty off as an effect of order.
		if whole := rowset.Where(all[s.Split], func(c ofCase[orders]) bool { return len(c.Row.Seeds) == len(seen) }); len(seen) > 1 && whole != nil {
			rows = append(rows, s.positionVariance(whole))
		}
	}
	return rows
}

// positionVariance takes cases that all have the same seeds.
func (s split) positionVariance(cases []ofCase[orders]) table.PositionVariance {
	seeds := cases[0].Row.Seeds
	row := table.PositionVariance{Split: s.Split, NOrders: int64(len(seeds)), NCases: int64(len(cases))}
	for _, c := range cases {
		row.NTrials += c.Row.Trials
		row.NUnstable += rowset.OneIf(slices.Min(c.Row.Accuracies) < slices.Max(c.Row.Accuracies))
	}
	accuracies := make([]float64, len(seeds))
	for i := range seeds {
		accuracies[i] = *meansOf(cases, func(o orders) *float64 { return &o.Accuracies[i] }).Rate()
	}
	mean := stats.Mean(accuracies)
	for _, a := range accuracies {
		row.Variance += (a - mean) * (a - mean) / float64(len(seeds)-1)
	}
	row.NLeftOut, row.WorstAccuracy, row.BestAccuracy = s.all-row.NTrials, slices.Min(accuracies), slices.Max(accuracies)
	row.WorstSeed = seeds[slices.Index(accuracies, row.WorstAccuracy)]
	between := meansOf(cases, func(o orders) *float64 { return o.Disagreement })
	row.Disagreement, row.Noise = between.Rate(), meansOf(cases, func(o orders) *float64 { return o.Noise }).Rate()
	row.Lower, row.Upper = estimate.Within(between, stats.Gaffke)
	return row
}
