package metrics

import (
	"context"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

// Transfer moves rows to or from their tables until one fails, so that one list of tables serves both ways.
type Transfer struct {
	Dir   *rundir.Dir
	Write bool
	Err   error
}

// Move transfers one table.
func Move[Row any](t *Transfer, stored table.Table[Row], rows *[]Row) {
	switch {
	case t.Err != nil:
	case t.Write:
		t.Err = stored.Write(t.Dir, *rows)
	default:
		*rows, t.Err = stored.Read(t.Dir)
	}
}

func transfer(t *Transfer, r *table.Results) error {
	Move(t, table.CSRs, &r.CSR)
	Move(t, table.TrapRates, &r.TrapRates)
	Move(t, table.TrapPositions, &r.TrapPositions)
	Move(t, table.Recoveries, &r.Recovery)
	Move(t, table.FlipRates, &r.Flips)
	Move(t, table.WeakestTypes, &r.Weakest)
	return t.Err
}

// Write commits what Compute finds. It has no other files to name.
func Write(ctx context.Context, dir *rundir.Dir) (files []string, err error) {
	results, err := Compute(ctx, dir)
	return nil, transfer(&Transfer{Dir: dir, Write: true, Err: err}, &results)
}

// Read returns what Write committed.
func Read(dir *rundir.Dir) (results table.Results, err error) {
	err = transfer(&Transfer{Dir: dir}, &results)
	return results, err
}
