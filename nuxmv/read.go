package nuxmv

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/pool"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// trialRow and callRow are the columns that a trace needs, which leaves the long texts unread.
type trialRow struct {
	TrialID string `parquet:"trial_id"`
	table.Cell
	Status table.Status `parquet:"status"`
	Ended  event.Ending `parquet:"ended"`
	NCalls int64        `parquet:"n_calls"`
}

type callRow struct {
	TrialID string    `parquet:"trial_id"`
	Turn    int64     `parquet:"turn"`
	Tool    string    `parquet:"tool"`
	Kind    pool.Kind `parquet:"kind"`
	Correct bool      `parquet:"correct"`
}

// readCells calls use with the traces of each cell's ok trials. Coverage, trials
// and calls share one order, so it reads each once and holds one cell at a time.
func readCells(ctx context.Context, dir *rundir.Dir, use func(table.Coverage, *traceSet) error) error {
	cells, err := table.Coverages.Read(dir)
	if err != nil {
		return err
	}
	slices.SortFunc(cells, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	nextTrial, stopTrials := iter.Pull2(rundir.Rows[trialRow](dir, table.Trials.File()))
	defer stopTrials()
	nextCall, stopCalls := iter.Pull2(rundir.Rows[callRow](dir, table.Calls.File()))
	defer stopCalls()
	disagree := fault.Input(dir.LocalPath(rundir.TablesDir), "the coverage, trials and calls tables disagree",
		"Delete this folder, then run: toolcanary ingest --run "+dir.String())

	var trace []step
	for _, cell := range cells {
		traces := newTraceSet()
		for range cell.NPlanned - cell.NNotRun {
			trial, err, _ := nextTrial()
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			if trial.TrialID == "" || trial.Cell != cell.Cell {
				return disagree
			}
			trace = trace[:0]
			var turn int64
			for range trial.NCalls {
				call, err, _ := nextCall()
				if err != nil {
					return err
				}
				if call.TrialID != trial.TrialID {
					return disagree
				}
				trace = append(trace, step{tool: call.Tool, kind: call.Kind, correct: call.Correct, newTurn: call.Turn != turn})
				turn = call.Turn
			}
			if trial.Status == table.OK {
				traces.add(trial.TrialID, append(trace, step{ended: trial.Ended}))
			}
		}
		if traces.nTrials != cell.NOK {
			return disagree
		}
		if err := use(cell, traces); err != nil {
			return err
		}
	}
	_, trialErr, moreTrials := nextTrial()
	_, callErr, moreCalls := nextCall()
	if moreTrials || moreCalls {
		return cmp.Or(trialErr, callErr, disagree)
	}
	return nil
}
