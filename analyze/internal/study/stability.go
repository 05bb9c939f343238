package study

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

const largestK = 10

func (r *results) addSpreads(f *facts) {
	for _, c := range f.cells {
		if offersCanaries(c.Cell) {
			r.spreads = append(r.spreads, spread(c, table.MeasureCSR))
		}
		r.spreads = append(r.spreads, spread(c, table.MeasureSuccess))
	}
}

func spread(c *cell, measure table.Measure) table.SeedSpread {
	row := table.SeedSpread{Cell: c.Cell, Measure: measure, Seeds: slices.Sorted(maps.Keys(c.bySeed[measure]))}
	for _, seed := range row.Seeds {
		row.Rates = append(row.Rates, stats.Mean(c.bySeed[measure][seed].means()))
	}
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
		r.addPass(c, table.MeasureSuccess, c.measures[table.MeasureSuccess])
		if offersCanaries(c.Cell) {
			untrapped := slices.Clone(c.measures[table.MeasureTrapped])
			for i, t := range untrapped {
				untrapped[i].sum = float64(t.n) - t.sum
			}
			r.addPass(c, table.MeasureUntrapped, untrapped)
		}
	}
}

func (r *results) addPass(c *cell, measure table.Measure, s series) {
	cases := len(s.means())
	for k := int64(1); k <= largestK; k++ {
		var chances []float64
		for _, t := range s {
			if t.n >= k {
				chances = append(chances, stats.PassK(t.proportion(), k))
			}
		}
		row := table.PassK{Cell: c.Cell, Measure: measure, K: k, NCases: int64(len(chances))}
		if len(chances) > 0 {
			bounds := stats.Betting(chances, estimate.Alpha)
			row.Rate, row.Lower, row.Upper = new(stats.Mean(chances)), &bounds.Lower, &bounds.Upper
		} else if k > 1 {
			return
		}
		row.Doubts = doubtsOf(row.Rate, measure, c)
		row.Warning = display.Sentences(row.Warning, display.When(len(chances) < cases, "Cases with fewer than %d trials, which are left out: %d of %d.", k, cases-len(chances), cases))
		r.passes = append(r.passes, row)
	}
}
