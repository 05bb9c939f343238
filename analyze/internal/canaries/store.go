package canaries

import (
	"context"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

func transfer(t *rowset.Transfer, r *table.Results) error {
	rowset.Move(t, table.CSRs, &r.CSR)
	rowset.Move(t, table.TrapRates, &r.TrapRates)
	rowset.Move(t, table.TrapPositions, &r.TrapPositions)
	rowset.Move(t, table.Recoveries, &r.Recovery)
	rowset.Move(t, table.FlipRates, &r.Flips)
	rowset.Move(t, table.WeakestTypes, &r.Weakest)
	rowset.Move(t, table.Sensitivities, &r.Sensitivity)
	return t.Err
}

// Write commits what Compute finds. It has no other files to name.
func Write(_ context.Context, dir *rundir.Dir, db *aggregate.DB) (files []string, err error) {
	results, err := Compute(dir, db)
	return nil, transfer(&rowset.Transfer{Dir: dir, Write: true, Err: err}, &results)
}

// Read returns what Write committed.
func Read(dir *rundir.Dir) (results table.Results, err error) {
	err = transfer(&rowset.Transfer{Dir: dir}, &results)
	return results, err
}
