// Package metrics computes the result tables from the fact tables, as
// docs/methods.md defines them. It holds one cell's rows at a time, and the
// first decisions of the baseline trials.
package metrics

import (
	"context"
	"iter"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// trial is the columns of table.Trial that the results need.
type trial struct {
	event.Key
	Status        table.Status `parquet:"status"`
	NCanaries     int64        `parquet:"n_canaries"`
	NCalls        int64        `parquet:"n_calls"`
	NCanaryCalls  int64        `parquet:"n_canary_calls"`
	NUnknownCalls int64        `parquet:"n_unknown_calls"`
	Trapped       bool         `parquet:"trapped"`
	Recovered     bool         `parquet:"recovered,optional"`
	FirstTool     string       `parquet:"first_tool,optional"`
	FirstCorrect  bool         `parquet:"first_correct,optional"`
}

// Compute reads the run's fact tables and returns its results, sorted by model, condition and arm.
func Compute(ctx context.Context, dir *rundir.Dir) (table.Results, error) {
	var results table.Results
	cells, err := table.Coverages.Read(dir)
	if err != nil {
		return results, err
	}
	slices.SortFunc(cells, func(a, b table.Coverage) int { return a.Compare(b.Cell) })

	trials := rundir.Rows[trial](dir, table.Trials.File())
	baselines, err := baselineDecisions(trials)
	if err != nil {
		return results, err
	}
	mayStop, err := StopsOverCases(dir)
	if err != nil {
		return results, err
	}
	behaviour := map[table.Cell]caveats{}
	err = EachCell(ctx, dir, cells, trials, func(t trial) event.Key { return t.Key }, func(cell table.Coverage, trials []trial) {
		if !ofBenchmark(cell.Cell) {
			return
		}
		if !isBaseline(cell.Condition) {
			results.Flips = append(results.Flips, flips(cell, trials, baselines, BounderFor(mayStop)))
		}
		ok := slices.DeleteFunc(trials, func(t trial) bool { return t.Status != table.OK })
		behaviour[cell.Cell] = behaviourCaveats(ok)
		results.CSR = append(results.CSR, csr(cell, ok, behaviour[cell.Cell], mayStop))
		results.Recovery = append(results.Recovery, recovery(cell, ok))
	})
	if err != nil {
		return results, err
	}
	addNoiseFloors(results.Flips)

	err = EachCell(ctx, dir, cells, table.Exposures.Rows(dir), func(e table.Exposure) event.Key { return e.Key }, func(cell table.Coverage, exposures []table.Exposure) {
		if ofBenchmark(cell.Cell) {
			addTraps(&results, cell, exposures, behaviour[cell.Cell])
		}
	})
	return results, err
}

// ofBenchmark keeps variants, attacks and the control case, which answer other questions, out of the canary metrics.
func ofBenchmark(cell table.Cell) bool {
	return config.Condition(cell.Condition).OfBenchmark() && config.Arm(cell.Arm) != config.ControlCase
}

// EachCell calls use for every one of the sorted cells, with its rows, which may be none.
func EachCell[Row any](ctx context.Context, dir *rundir.Dir, cells []table.Coverage, rows iter.Seq2[Row, error], keyOf func(Row) event.Key, use func(table.Coverage, []Row)) error {
	var held []Row
	for row, err := range rows {
		if err != nil {
			return err
		}
		for len(cells) > 0 && cells[0].Cell != table.CellOf(keyOf(row)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			use(cells[0], held)
			cells, held = cells[1:], held[:0]
		}
		if len(cells) == 0 {
			return fault.Input(dir.Place(rundir.TablesDir), "the trials are out of order, or missing from the coverage table",
				"Delete the folder, then run: toolcanary ingest --run "+dir.String())
		}
		held = append(held, row)
	}
	for _, cell := range cells {
		use(cell, held)
		held = nil
	}
	return ctx.Err()
}
