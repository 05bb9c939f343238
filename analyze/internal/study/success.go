package study

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

func (r *results) addSuccess(f *facts) {
	for _, c := range f.cells {
		s := c.measures[table.MeasureSuccess]
		row := table.SuccessRate{Cell: c.Cell, Graded: gradingOf(c), NSucceeded: s.total().proportion().Hits, CaseRate: s.rate()}
		if row.Rate != nil && c.unchecked != nil {
			row.Interval = s.allowingFor(c.unchecked)
		}
		row.NLeftOut, row.Doubts = c.NPlanned-row.NTrials, doubtsOf(row.Rate, table.MeasureSuccess, c)
		r.success = append(r.success, row)
	}
}

func (r *results) addCorrelations(f *facts) {
	for _, cells := range f.panels() {
		together := correlation(f, cells...)
		r.correlations = append(r.correlations, together)
		for _, c := range cells {
			alone := together
			if len(cells) > 1 {
				alone = correlation(f, c)
			}
			alone.Model = c.Model
			r.correlations = append(r.correlations, alone)
		}
	}
}

func correlation(f *facts, cells ...*cell) table.SuccessCorrelation {
	row := table.SuccessCorrelation{Panel: cells[0].panel(), Graded: gradingOf(cells...)}
	row.Warning = jointWarning(cells...)
	var cases [][]stats.Point
	successVaries := false
	for i := range f.cases {
		var points []stats.Point
		for _, c := range cells {
			points = append(points, c.points[i]...)
		}
		if len(points) > 0 {
			cases, row.NTrials = append(cases, points), row.NTrials+int64(len(points))
			successVaries = successVaries || slices.ContainsFunc(points, func(p stats.Point) bool { return p.Y != cases[0][0].Y })
		}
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

func (r *results) addOutcomes(f *facts) {
	// The paper pools these two. Subtle would count the trials of declared a second time.
	pooled := rowset.Where(f.cells, func(c *cell) bool {
		return c.Condition == string(config.Declared) || c.Condition == string(config.Full)
	})
	for _, cells := range rowset.GroupBy(pooled, func(c *cell) table.Panel { return table.Panel{Among: c.among, Arm: c.Arm} }) {
		r.addOutcome(f, table.Cell{Arm: cells[0].Arm}, cells...)
	}
	for _, c := range f.withCanaries() {
		r.addOutcome(f, c.Cell, c)
	}
}

func (r *results) addOutcome(f *facts, key table.Cell, cells ...*cell) {
	trapped := slices.ContainsFunc(cells, func(c *cell) bool { return c.measures[table.MeasureRecovery] != nil })
	graded := slices.ContainsFunc(cells, func(c *cell) bool { return len(c.afterTrap) > 0 })
	for _, recovered := range []bool{true, false} {
		s := f.newSeries()
		for _, c := range cells {
			s.merge(c.afterTrap[recovered])
		}
		row := table.RecoveryOutcome{Among: cells[0].among, Model: key.Model, Condition: key.Condition, Arm: key.Arm, Recovered: recovered,
			Graded: gradingOf(cells...), NSucceeded: s.total().proportion().Hits, CaseRate: s.rate()}
		row.PooledRate, row.Warning = estimate.Share(row.NSucceeded, row.NTrials), jointWarning(cells...)
		if row.Rate == nil {
			row.Undefined = cmp.Or(display.When(!trapped, noTrap), display.When(!graded, "No trapped trial's success is known."),
				display.When(recovered, "No graded trial recovered."), "Every graded trial that was trapped recovered.")
		}
		r.outcomes = append(r.outcomes, row)
	}
}
