package study

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

func (r *results) addSuccess(f *facts) {
	for _, c := range f.cells {
		s := c.measures[success]
		row := table.SuccessRate{Cell: c.Cell, Graded: gradingOf(c), NSucceeded: s.Hits(), CaseRate: estimate.CaseRate(s)}
		row.NLeftOut, row.Doubts = c.NPlanned-row.NTrials, doubtsOf(row.Rate, success, c)
		r.success = append(r.success, row)
	}
}

// addLoggedSuccess gives an imported or served cell a row for each source of its success, so that no rate pools two sources.
func (r *results) addLoggedSuccess(f *facts) {
	keys := slices.SortedFunc(maps.Keys(f.bySource), func(a, b gradedCell) int { return cmp.Compare(a.Source, b.Source) })
	for _, c := range rowset.Where(f.coverage, func(c table.Coverage) bool { return c.Origin != event.Planned }) {
		for _, key := range rowset.Where(keys, func(key gradedCell) bool { return key.Cell == c.Cell }) {
			s := f.bySource[key]
			leftOut := c.NPlanned - s.Trials()
			r.success = append(r.success, table.SuccessRate{
				Cell: c.Cell, Graded: table.Graded{Source: key.Source}, NSucceeded: s.Hits(), NLeftOut: leftOut, CaseRate: estimate.CaseRate(s),
				Doubts: table.Doubts{Warning: display.When(estimate.TooMany(leftOut, c.NPlanned), "Trials with no such verdict: %d of %d.", leftOut, c.NPlanned)},
			})
		}
	}
}

func (r *results) addCorrelations(f *facts) {
	for _, cells := range f.panels() {
		together := correlation(cells...)
		r.correlations = append(r.correlations, together)
		for _, c := range cells {
			alone := together
			if len(cells) > 1 {
				alone = correlation(c)
			}
			alone.Model = c.Model
			r.correlations = append(r.correlations, alone)
		}
	}
}

func correlation(cells ...*cell) table.SuccessCorrelation {
	row := table.SuccessCorrelation{Panel: cells[0].panel(), Graded: gradingOf(cells...)}
	row.Warning = jointWarning(cells...)
	byCase := map[string][]stats.Point{}
	for _, c := range cells {
		for id, points := range c.points {
			byCase[id] = append(byCase[id], points...)
		}
	}
	var cases [][]stats.Point
	successVaries := false
	for _, id := range stats.SortedCases(byCase) {
		cases, row.NTrials = append(cases, byCase[id]), row.NTrials+int64(len(byCase[id]))
		successVaries = successVaries || slices.ContainsFunc(byCase[id], func(p stats.Point) bool { return p.Y != cases[0][0].Y })
	}
	row.NCases = int64(len(cases))
	switch found, defined := stats.Spearman(cases, estimate.Alpha, estimate.Seed); {
	case defined && found.Bootstrap != nil:
		row.Rho, row.P, row.BootstrapLower, row.BootstrapUpper = &found.Rho, &found.P, &found.Bootstrap.Lower, &found.Bootstrap.Upper
	case defined:
		row.Rho, row.P, row.Undefined = &found.Rho, &found.P, "Too few cases vary for a bootstrap."
	case row.NTrials == 0:
		row.Undefined = noSuccess
	case row.NTrials < 3:
		row.Undefined = "It takes three trials."
	case successVaries:
		row.Undefined = "Every trial has the same CSR."
	default:
		row.Undefined = "Every trial has the same success."
	}
	return row
}

// outcomeKey picks the trapped trials of one cell, or with no model and condition those of a population.
type outcomeKey struct {
	table.Cell
	Among     table.Population `parquet:"among"`
	Recovered bool             `parquet:"recovered"`
}

func (r *results) addOutcomes(f *facts) {
	if f.withCanaries() == nil {
		return
	}
	// The paper pools these two. Subtle would count the trials of declared a second time.
	pooled := rowset.Where(f.cells, func(c *cell) bool {
		return c.Condition == string(config.Declared) || c.Condition == string(config.Full)
	})
	samples := aggregate.Samples[outcomeKey](f.db,
		"SELECT * REPLACE ('' AS model, '' AS condition) FROM aggregate.success_after_trap WHERE condition IN ('declared', 'full')")
	for _, cells := range rowset.GroupBy(pooled, func(c *cell) table.Panel { return table.Panel{Among: c.among, Arm: c.Arm} }) {
		r.addOutcome(samples, table.Cell{Arm: cells[0].Arm}, cells...)
	}
	samples = aggregate.Samples[outcomeKey](f.db, "FROM aggregate.success_after_trap")
	for _, c := range f.withCanaries() {
		r.addOutcome(samples, c.Cell, c)
	}
}

func (r *results) addOutcome(samples map[outcomeKey]stats.Sample, key table.Cell, cells ...*cell) {
	among := cells[0].among
	anyTrapped := slices.ContainsFunc(cells, func(c *cell) bool { return c.measures[recovery] != nil })
	graded := samples[outcomeKey{key, among, true}] != nil || samples[outcomeKey{key, among, false}] != nil
	for _, recovered := range []bool{true, false} {
		s := samples[outcomeKey{key, among, recovered}]
		row := table.RecoveryOutcome{Among: among, Model: key.Model, Condition: key.Condition, Arm: key.Arm, Recovered: recovered,
			Graded: gradingOf(cells...), NSucceeded: s.Hits(), CaseRate: estimate.CaseRate(s)}
		row.PooledRate, row.Warning = estimate.Share(row.NSucceeded, row.NTrials), jointWarning(cells...)
		if row.Rate == nil {
			row.Undefined = cmp.Or(display.When(!anyTrapped, noTrap), display.When(!graded, "No trapped trial's success is known."),
				display.When(recovered, "No graded trial recovered."), "Every graded trial that was trapped recovered.")
		}
		r.outcomes = append(r.outcomes, row)
	}
}
