package study

import (
	"math"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// The tests of whether models differ, and their units.
const (
	chiSquare     = "chi_square"
	kruskalWallis = "kruskal_wallis"

	byCall  = "call"
	byTrial = "trial"
	byCase  = "case"
)

func (r *results) addModelTests(f *facts) {
	for _, cells := range f.panels() {
		r.modelTests = append(r.modelTests, callTest(cells),
			rankTest(cells, byTrial, func(c *cell) []float64 { return c.shares }),
			rankTest(cells, byCase, func(c *cell) []float64 { return withTies(c.measures[csr].Means()) }))
	}
}

// withTies rounds away the last bits, by which equal means differ when their trials come in another order.
func withTies(means []float64) []float64 {
	for i, mean := range means {
		means[i] = math.Round(mean*1e12) / 1e12
	}
	return means
}

func callTest(cells []*cell) table.ModelTest {
	const fewestExpected = 5
	row := table.ModelTest{Panel: cells[0].panel(), Test: chiSquare, Unit: byCall}
	var groups []stats.Proportion
	for _, c := range cells {
		if c.calls.Total > 0 {
			groups, row.N = append(groups, c.calls), row.N+c.calls.Total
		}
	}
	test, smallest, defined := stats.ChiSquare(groups)
	row = conclude(row, cells, len(groups), test, defined, "No call went to a canary, or every call did.")
	row.Warning = display.Sentences(row.Warning, display.When(defined && smallest < fewestExpected, "An expected count is below %d, so p is rough.", fewestExpected))
	return row
}

func rankTest(cells []*cell, unit string, values func(*cell) []float64) table.ModelTest {
	row := table.ModelTest{Panel: cells[0].panel(), Test: kruskalWallis, Unit: unit}
	var groups [][]float64
	for _, c := range cells {
		if group := values(c); len(group) > 0 {
			groups, row.N = append(groups, group), row.N+int64(len(group))
		}
	}
	test, defined := stats.KruskalWallis(groups)
	return conclude(row, cells, len(groups), test, defined, "Every "+unit+" has the same CSR.")
}

func conclude(row table.ModelTest, cells []*cell, groups int, test stats.ChiSquared, defined bool, whyNot string) table.ModelTest {
	row.NModels = int64(groups)
	row.Warning = display.Sentences(lossWarning(csr, cells...), display.When(defined && groups < len(cells), "Left out for having no %s: %d of %d %s.", row.Unit, len(cells)-groups, len(cells), row.Among))
	switch {
	case defined:
		row.Statistic, row.Freedom, row.P = &test.Statistic, new(int64(test.Freedom)), &test.P
	case groups < 2:
		row.Undefined = "It takes two " + string(row.Among) + " with a " + row.Unit + " that counts."
	default:
		row.Undefined = whyNot
	}
	return row
}

func (r *results) addTypeTests(f *facts) {
	for _, cells := range f.panels() {
		warnings := lossWarning(csr, cells...)
		for _, kind := range pool.Types {
			offers := make([]stats.Proportion, len(cells))
			for i, c := range cells {
				offers[i] = c.measures[metric.Key(kind)].Pooled().Proportion()
			}
			for i, a := range offers {
				for j, b := range offers[i+1:] {
					row := table.TypeTest{Panel: cells[i].panel(), Type: kind, Doubts: table.Doubts{Warning: warnings},
						ModelA: cells[i].Model, NTrialsA: a.Total, NTrappedA: a.Hits, ModelB: cells[i+1+j].Model, NTrialsB: b.Total, NTrappedB: b.Hits}
					if a.Total > 0 && b.Total > 0 {
						row.P = new(stats.Fisher(a, b))
					} else {
						row.Undefined = "One of the two has no trial that counts and offered this type."
					}
					r.typeTests = append(r.typeTests, row)
				}
			}
		}
	}
	correct(r.typeTests, func(row *table.TypeTest) table.Panel { return row.Panel },
		func(row *table.TypeTest) (*float64, **float64) { return row.P, &row.PHolm })
}
