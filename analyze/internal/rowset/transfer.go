package rowset

import (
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
