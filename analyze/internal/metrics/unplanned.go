package metrics

import (
	"context"
	"maps"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// Unplanned returns the test of whether a cell's trials were imported or served.
func Unplanned(cells []table.Coverage) func(table.Cell) bool {
	unplanned := map[table.Cell]bool{}
	for _, cell := range cells {
		if cell.Origin != event.Planned {
			unplanned[cell.Cell] = true
		}
	}
	return func(cell table.Cell) bool { return unplanned[cell] }
}

// UnplannedSuccess has a row for each such cell and each source of its success, so that no rate pools two sources.
func UnplannedSuccess(ctx context.Context, dir *rundir.Dir, cells []table.Coverage) (rows []table.SuccessRate, err error) {
	type graded struct {
		Placed
		Success bool   `parquet:"success,optional"`
		Source  string `parquet:"success_source,optional"`
	}
	bySource := map[string]*Sample{}
	err = Walk[graded]{
		File: table.Trials.File(), Wants: Unplanned(cells), CellOf: func(t *graded) table.Cell { return t.Cell },
		Row: func(t *graded) {
			if t.Source == "" {
				return
			}
			if bySource[t.Source] == nil {
				bySource[t.Source] = new(Sample)
			}
			bySource[t.Source].Count(t.CaseID, t.Success)
		},
		End: func(cell table.Coverage) {
			for _, source := range slices.Sorted(maps.Keys(bySource)) {
				s := bySource[source]
				leftOut := cell.NPlanned - s.Trials()
				rows = append(rows, table.SuccessRate{
					Cell: cell.Cell, Graded: table.Graded{Source: source}, NSucceeded: s.Hits(), NLeftOut: leftOut,
					CaseRate: table.CaseRate{NTrials: s.Trials(), NCases: s.Cases(), Rate: s.Rate(), Interval: s.Interval()},
					Doubts:   table.Doubts{Warning: display.When(estimate.TooMany(leftOut, cell.NPlanned), "Trials with no such verdict: %d of %d.", leftOut, cell.NPlanned)},
				})
			}
			clear(bySource)
		},
	}.Over(ctx, dir, cells)
	return rows, err
}
