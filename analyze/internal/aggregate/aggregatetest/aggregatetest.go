// Package aggregatetest opens databases for tests.
package aggregatetest

import (
	"testing"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/internal/rundir"
)

// Open returns a database over the run, which is closed when the test ends.
func Open(t testing.TB, dir *rundir.Dir) *aggregate.DB {
	t.Helper()
	db, err := aggregate.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}
