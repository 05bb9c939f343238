// Package aggregatetest helps tests make up fact tables and query them.
package aggregatetest

import (
	"slices"
	"testing"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// Open returns a database over the run, which is closed when the test ends. A run with no choices gets an empty table of them.
func Open(t testing.TB, dir *rundir.Dir) *aggregate.DB {
	t.Helper()
	if !dir.Exists(table.Choices.File()) {
		if err := table.Choices.Write(dir, nil); err != nil {
			t.Fatal(err)
		}
	}
	db, err := aggregate.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// Coverage counts made-up trials by cell and status, as ingest does. notRun are planned and have no row.
func Coverage(trials []table.Trial, notRun []event.Key) (cells []table.Coverage) {
	planned := func(key event.Key) *table.Coverage {
		i := slices.IndexFunc(cells, func(c table.Coverage) bool { return c.Cell == table.CellOf(key) })
		if i < 0 {
			i, cells = len(cells), append(cells, table.Coverage{Cell: table.CellOf(key)})
		}
		cells[i].NPlanned++
		return &cells[i]
	}
	for _, key := range notRun {
		planned(key).NNotRun++
	}
	for _, t := range trials {
		c := planned(t.Key)
		*map[table.Status]*int64{table.OK: &c.NOK, table.FormatFailure: &c.NFormatFailure, table.Invalid: &c.NInvalid, table.Infra: &c.NInfra}[t.Status]++
	}
	return cells
}
