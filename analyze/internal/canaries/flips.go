package canaries

import (
	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

func isControl(condition string) bool { return condition == string(config.Control) }

// pairCounts is a row of aggregate.pair_counts.
type pairCounts struct {
	Unpaired       int64   `parquet:"n_unpaired"`
	BothRight      int64   `parquet:"n_both_right"`
	ReferenceRight float64 `parquet:"total_reference_right"`
	Broken         int64   `parquet:"n_broken"`
}

// flips has a row for each of the cells that is measured against baseline.
func flips(db *aggregate.DB, cells []table.Coverage, bounder stats.Bounder) (rows []table.Flips) {
	cells = rowset.Where(cells, func(c table.Coverage) bool {
		return config.Condition(c.Condition).OfBenchmark() && c.Condition != string(config.Baseline)
	})
	if cells == nil {
		return nil
	}
	harmfuls := aggregate.Samples[table.Cell](db, "FROM metric.harmful_flips")
	helpfuls := aggregate.Samples[table.Cell](db, "FROM metric.helpful_flips")
	changes := aggregate.Samples[table.Cell](db, "FROM metric.changed_choice")
	counts := aggregate.ByKey[table.Cell, pairCounts](db, "FROM aggregate.pair_counts")
	for _, cell := range cells {
		harmful, helpful, changed, n := harmfuls[cell.Cell], helpfuls[cell.Cell], changes[cell.Cell], counts[cell.Cell]
		if cell.Origin != event.Planned && harmful.Trials() == 0 {
			continue
		}
		row := table.Flips{Cell: cell.Cell, NPairs: harmful.Trials(), NCases: harmful.Cases(), NBothRight: n.BothRight}
		row.NLeftOut, row.Measure = cell.NPlanned-row.NPairs, estimate.Measure(harmful)
		row.NHarmful, row.NHelpful, row.NChanged = harmful.Hits(), helpful.Hits(), changed.Hits()
		row.Harmful, row.Helpful, row.Choice = harmful.Rate(), helpful.Rate(), changed.Rate()
		row.HarmfulLower, row.HarmfulUpper = estimate.Within(harmful, bounder)
		row.HelpfulLower, row.HelpfulUpper = estimate.Within(helpful, bounder)
		if n.ReferenceRight > 0 {
			row.Conditional = new(min(1, harmful.Pooled().Total/n.ReferenceRight))
		}
		row.Warning = display.Sentences(estimate.LossWarning(cell, row.NPairs, row.NLeftOut),
			display.When(n.Unpaired > 0, "Trials with no finished baseline trial to pair with: %d.", n.Unpaired),
			display.When(estimate.TooMany(n.Broken, row.NPairs), "Pairs with a format failure or an invalid request, which count as wrong: %d of %d.", n.Broken, row.NPairs))
		rows = append(rows, row)
	}
	addNoiseFloors(rows)
	return rows
}

// addNoiseFloors gives each row the figures of the same model and arm under control.
func addNoiseFloors(rows []table.Flips) {
	controls := map[table.Cell]table.Flips{}
	for _, row := range rows {
		if isControl(row.Condition) {
			controls[row.Cell] = row
		}
	}
	for i := range rows {
		row := &rows[i]
		control := controls[table.Cell{Model: row.Model, Condition: string(config.Control), Arm: row.Arm}]
		row.NoiseHarmful, row.NoiseHelpful, row.NoiseChoice = control.Harmful, control.Helpful, control.Choice
		if row.NPairs == 0 || isControl(row.Condition) {
			continue
		}
		row.Warning = display.Sentences(row.Warning,
			display.When(control.NPairs == 0, "There is no noise floor without the control condition."),
			display.When(table.Value(control.Harmful) > 0 && *row.Harmful <= *control.Harmful, "Harmful flips are no more common than under control."))
	}
}
