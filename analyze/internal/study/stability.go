package study

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

const largestK = 10

// seedRates is a cell's rate under each seed.
type seedRates struct {
	Seeds []int64   `parquet:"seeds"`
	Rates []float64 `parquet:"rates"`
}

func (r *results) addSpreads(f *facts) {
	if f.cells == nil {
		return
	}
	bySeed := func(name metric.Name) map[table.Cell]seedRates {
		return aggregate.ByKey[table.Cell, seedRates](f.db, "FROM aggregate.seed_rates("+name.View()+")")
	}
	csrs, successes := bySeed(metric.CSR), bySeed(metric.TaskSuccess)
	for _, c := range f.cells {
		if offersCanaries(c.Cell) {
			r.spreads = append(r.spreads, spread(c, csr, csrs[c.Cell]))
		}
		r.spreads = append(r.spreads, spread(c, success, successes[c.Cell]))
	}
}

func spread(c *cell, measure metric.Key, found seedRates) table.SeedSpread {
	row := table.SeedSpread{Cell: c.Cell, Measure: measure, Seeds: found.Seeds, Rates: found.Rates}
	if len(row.Rates) > 0 {
		row.Mean, row.Lowest, row.Highest = new(stats.Mean(row.Rates)), new(slices.Min(row.Rates)), new(slices.Max(row.Rates))
	}
	row.Doubts = doubtsOf(row.Mean, measure, c)
	if len(row.Rates) == 1 {
		row.Undefined = "It takes two seeds."
	} else if len(row.Rates) > 1 {
		row.SD = new(stat.StdDev(row.Rates, nil))
	}
	return row
}

func (r *results) addPasses(f *facts) {
	for _, c := range f.cells {
		r.addPass(c, success)
		if offersCanaries(c.Cell) {
			r.addPass(c, untrapped)
		}
	}
}

func (r *results) addPass(c *cell, measure metric.Key) {
	s := c.measures[measure]
	cases := int(s.Cases())
	for k := int64(1); k <= largestK; k++ {
		var chances stats.Sample
		for _, t := range s {
			if t.N >= k {
				chances = append(chances, stats.Tally{Total: stats.PassK(t.Proportion(), k), N: 1, OrderGroup: t.OrderGroup})
			}
		}
		row := table.PassK{Cell: c.Cell, Measure: measure, K: k, NCases: int64(len(chances))}
		if len(chances) == 0 && k > 1 {
			return
		}
		row.Rate = chances.Rate()
		row.Lower, row.Upper = estimate.Within(chances, stats.Gaffke)
		row.Doubts = doubtsOf(row.Rate, measure, c)
		row.Warning = display.Sentences(row.Warning, display.When(len(chances) < cases, "Cases with fewer than %d trials, which are left out: %d of %d.", k, cases-len(chances), cases))
		r.passes = append(r.passes, row)
	}
}
