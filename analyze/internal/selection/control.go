package selection

import (
	"maps"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

func isControlCase(c table.Coverage) bool {
	return c.Origin == event.Planned && config.Arm(c.Arm) == config.ControlCase
}

// controls has a row for each condition that the control case went with.
func (a *analysis) controls() (rows []table.ControlBatch) {
	type outcome struct {
		Chosen   string `parquet:"chosen"`
		Category string `parquet:"category"`
	}
	type trial struct {
		event.Key
		Outcome outcome
		TrialID string `parquet:"trial_id"`
		Right   bool   `parquet:"is_right"`
	}
	batches := rowset.Where(slices.Collect(maps.Values(a.cells)), isControlCase)
	if batches == nil {
		return nil
	}
	trials := aggregate.Rows[trial](a.db, "FROM aggregate.named_decisions WHERE arm = 'control_case' AND is_right IS NOT NULL ORDER BY case_id, seed, repeat")
	slices.SortStableFunc(trials, func(a, b trial) int { return config.Condition(a.Condition).Compare(config.Condition(b.Condition)) })
	// The usual outcome of a trial is its commonest over the conditions, and of those the one that got there first.
	usual, byCell := map[event.Key]outcome{}, map[table.Cell][]trial{}
	for _, alike := range rowset.GroupBy(trials, func(t trial) event.Key { t.Condition = ""; return t.Key }) {
		counts, commonest := map[outcome]int{}, outcome{}
		for _, t := range alike {
			if counts[t.Outcome]++; counts[t.Outcome] > counts[commonest] {
				commonest = t.Outcome
			}
		}
		for _, t := range alike {
			usual[t.Key] = commonest
		}
	}
	for _, t := range trials {
		byCell[table.CellOf(t.Key)] = append(byCell[table.CellOf(t.Key)], t)
	}
	for _, b := range batches {
		n := int64(len(byCell[b.Cell]))
		row := table.ControlBatch{Cell: b.Cell, CaseID: a.setup.ControlCase, NTrials: n, NLeftOut: b.NPlanned - n}
		for _, t := range byCell[b.Cell] {
			row.CaseID, row.NRight = t.CaseID, row.NRight+rowset.OneIf(t.Right)
			if t.Outcome != usual[t.Key] {
				if row.NMoved++; row.NMoved == 1 {
					row.TrialID = t.TrialID
				}
			}
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b table.ControlBatch) int { return a.Compare(b.Cell) })
	return rows
}
