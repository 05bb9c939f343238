// Package metrics computes the result tables from the fact tables, as
// docs/methods.md defines them. It holds one cell's sums by case at a time, and
// one model's first decisions under baseline.
package metrics

import (
	"cmp"
	"context"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// trial is the columns of table.Trial that the results need.
type trial struct {
	event.Key
	Origin        event.Origin `parquet:"origin,optional"`
	Status        table.Status `parquet:"status"`
	NCanaries     *int64       `parquet:"n_canaries,optional"`
	NCalls        int64        `parquet:"n_calls"`
	NCanaryCalls  int64        `parquet:"n_canary_calls"`
	NUnknownCalls int64        `parquet:"n_unknown_calls"`
	Trapped       bool         `parquet:"trapped"`
	Recovered     *bool        `parquet:"recovered,optional"`
	FirstTool     string       `parquet:"first_tool,optional"`
	FirstCorrect  *bool        `parquet:"first_correct,optional"`
}

// Compute reads the run's fact tables and returns its results, sorted by model, condition and arm.
func Compute(ctx context.Context, dir *rundir.Dir) (results table.Results, err error) {
	cells, cellsErr := table.Coverages.Read(dir)
	mayStop, err := StopsOverCases(dir)
	if err = cmp.Or(cellsErr, err); err != nil {
		return results, err
	}
	// An imported or a served trial may meet canaries under any condition.
	unplanned := Unplanned(cells)
	wanted := func(cell table.Cell) bool { return OfBenchmark(cell) || unplanned(cell) }
	var (
		ok        counted
		paired    pairs
		baselines Baselines
		behaviour = map[table.Cell]string{}
	)
	err = Walk[trial]{
		File: table.Trials.File(), Wants: wanted, CellOf: func(t *trial) table.Cell { return table.CellOf(t.Key) },
		Row: func(t *trial) {
			if t.Status != table.Infra && (t.Origin == event.Planned || t.FirstCorrect != nil) && config.Condition(t.Condition).OfBenchmark() {
				paired.add(t, &baselines)
			}
			if t.Status == table.OK {
				ok.add(t)
			}
		},
		End: func(cell table.Coverage) {
			if !isBaseline(cell.Condition) && (cell.Origin == event.Planned || paired.harmful.Trials() > 0) {
				results.Flips = append(results.Flips, paired.flips(cell, BounderFor(mayStop)))
			}
			if cell.Origin == event.Planned || ok.metCanaries || offersCanaries(cell.Condition) {
				results.CSR, results.Recovery = append(results.CSR, ok.csr(cell, mayStop)), append(results.Recovery, ok.recovery(cell))
			}
			behaviour[cell.Cell] = ok.behaviourWarning()
			ok, paired = counted{}, pairs{}
		},
	}.Over(ctx, dir, cells)
	if err != nil {
		return results, err
	}
	addNoiseFloors(results.Flips)

	offered := make(traps, len(pool.Types))
	err = Walk[exposure]{
		File: table.Exposures.File(), Wants: wanted, CellOf: func(e *exposure) table.Cell { return e.Cell },
		Row: offered.add,
		End: func(cell table.Coverage) {
			offered.addTo(&results, cell, behaviour[cell.Cell])
			clear(offered)
		},
	}.Over(ctx, dir, cells)
	return results, err
}

// OfBenchmark keeps variants, attacks and the control case, which answer other questions, out of the canary metrics.
func OfBenchmark(cell table.Cell) bool {
	return config.Condition(cell.Condition).OfBenchmark() && config.Arm(cell.Arm) != config.ControlCase
}
