package metrics

import (
	"cmp"
	"context"
	"slices"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
)

// Placed is the columns that say where a row of a fact table counts.
type Placed struct {
	table.Cell
	CaseID string `parquet:"case_id"`
}

// Walk is one pass over a fact table, cell by cell.
type Walk[Row any] struct {
	File   string
	CellOf func(*Row) table.Cell
	// Wants picks the cells. If it picks none, the table is not read.
	Wants func(table.Cell) bool
	// Row takes each of their rows, which is valid until it returns.
	Row func(*Row)
	// End follows the rows of each of them, which may be none.
	End func(table.Coverage)
}

// Over takes the rows of the coverage table.
func (w Walk[Row]) Over(ctx context.Context, dir *rundir.Dir, cells []table.Coverage) error {
	cells = slices.SortedFunc(slices.Values(cells), func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	if !slices.ContainsFunc(cells, func(c table.Coverage) bool { return w.Wants(c.Cell) }) {
		return nil
	}
	wanted := w.Wants(cells[0].Cell)
	next := func() {
		if wanted {
			w.End(cells[0])
		}
		cells = cells[1:]
		wanted = len(cells) > 0 && w.Wants(cells[0].Cell)
	}
	for batch, err := range rundir.Batches[Row](dir, w.File) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i := range batch {
			for cell := w.CellOf(&batch[i]); len(cells) > 0 && cells[0].Cell != cell; {
				next()
			}
			if len(cells) == 0 {
				return fault.Input(dir.Place(rundir.TablesDir), "the trials are out of order, or missing from the coverage table",
					"Delete the folder, then run: toolcanary ingest --run "+dir.String())
			}
			if wanted {
				w.Row(&batch[i])
			}
		}
	}
	for len(cells) > 0 {
		next()
	}
	return ctx.Err()
}
