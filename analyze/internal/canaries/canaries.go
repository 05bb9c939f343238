// Package canaries makes the results of the canary benchmark, as docs/methods.md defines them:
// CSR, recovery, trap rates, flips, and the diagnosis under twins.
package canaries

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/analyze/internal/twins"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// Compute returns a run's results, sorted by model, condition and arm.
func Compute(dir *rundir.Dir, db *aggregate.DB) (results table.Results, err error) {
	cells, cellsErr := table.Coverages.Read(dir)
	mayStop, err := estimate.StopsOverCases(dir)
	if err = cmp.Or(cellsErr, err); err != nil {
		return results, err
	}
	slices.SortFunc(cells, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	diagnosed := addDiagnoses(&results, db, rowset.Where(cells, table.Coverage.UnderTwins))
	// An imported or a served trial may meet canaries under any condition.
	cells = slices.DeleteFunc(cells, func(c table.Coverage) bool { return c.Origin == event.Planned && !OfBenchmark(c.Cell) })
	if len(cells) == 0 {
		return results, db.Err()
	}

	calls, traps := readCanaryCalls(db), readTraps(db)
	for _, cell := range cells {
		c := calls(cell)
		if cell.Origin == event.Planned || c.shares != nil || offersCanaries(cell.Condition) {
			results.CSR, results.Recovery = append(results.CSR, c.csr(mayStop)), append(results.Recovery, c.recovery())
		}
		before := len(results.TrapRates)
		if traps.addTo(&results, cell, c.behaviourWarning()); len(results.TrapRates) > before {
			results.Weakest = append(results.Weakest, twins.Elsewhere(cell, diagnosed[cell.Model]))
		}
	}
	slices.SortFunc(results.Weakest, func(a, b table.Weakest) int { return a.Compare(b.Cell) })
	results.Flips = flips(db, cells, estimate.BounderFor(mayStop))
	return results, db.Err()
}

// addDiagnoses takes the cells under twins, and returns their models.
func addDiagnoses(results *table.Results, db *aggregate.DB, cells []table.Coverage) map[string]bool {
	if cells == nil {
		return nil
	}
	choicesOf, models := twins.Read(db), map[string]bool{}
	for _, cell := range cells {
		rows, weakest := twins.Diagnose(cell, choicesOf(cell.Model))
		results.Sensitivity, results.Weakest, models[cell.Model] = append(results.Sensitivity, rows...), append(results.Weakest, weakest), true
	}
	return models
}

// OfBenchmark keeps variants, attacks and the control case, which answer other questions, out of the canary metrics.
func OfBenchmark(cell table.Cell) bool {
	return config.Condition(cell.Condition).OfBenchmark() && config.Arm(cell.Arm) != config.ControlCase
}

func offersCanaries(condition string) bool { return config.Condition(condition).OffersCanaries() }
