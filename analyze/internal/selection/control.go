package selection

import (
	"maps"
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
)

// batch is the control case's trials under one condition.
type batch struct {
	cell   table.Coverage
	trials []*trial
}

// controlTrials holds each model's batches.
type controlTrials map[string][]batch

func (all controlTrials) rows(plannedCase string) (rows []table.ControlBatch) {
	type draw struct {
		caseID string
		seed   int64
		repeat int32
	}
	type outcome struct {
		chosen   string
		category table.Category
	}
	drawOf := func(t *trial) draw { return draw{t.CaseID, t.Seed, t.Repeat} }
	outcomeOf := func(t *trial) outcome { return outcome{t.chosen(), t.Category} }
	for _, model := range slices.Sorted(maps.Keys(all)) {
		batches := all[model]
		// The usual outcome of a draw is its commonest, and of those the one that got there first.
		slices.SortFunc(batches, func(a, b batch) int {
			return config.Condition(a.cell.Condition).Compare(config.Condition(b.cell.Condition))
		})
		counts, usual := map[draw]map[outcome]int{}, map[draw]outcome{}
		for i := range batches {
			batches[i].trials = slices.DeleteFunc(batches[i].trials, func(t *trial) bool { return !t.judged() })
			for _, t := range batches[i].trials {
				d, o := drawOf(t), outcomeOf(t)
				if counts[d] == nil {
					counts[d] = map[outcome]int{}
				}
				if counts[d][o]++; counts[d][o] > counts[d][usual[d]] {
					usual[d] = o
				}
			}
		}
		for _, b := range batches {
			row := table.ControlBatch{Cell: b.cell.Cell, CaseID: plannedCase, NTrials: int64(len(b.trials)), NLeftOut: b.cell.NPlanned - int64(len(b.trials))}
			for _, t := range b.trials {
				row.CaseID, row.NRight = t.CaseID, row.NRight+rowset.OneIf(t.right())
				if outcomeOf(t) != usual[drawOf(t)] {
					if row.NMoved++; row.NMoved == 1 {
						row.TrialID = t.TrialID
					}
				}
			}
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b table.ControlBatch) int { return a.Compare(b.Cell) })
	return rows
}
