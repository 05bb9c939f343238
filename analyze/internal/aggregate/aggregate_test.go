package aggregate_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/fault"
)

func runWith(t *testing.T, folder string, trials ...table.Trial) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(filepath.Join(t.TempDir(), folder))
	if err == nil {
		err = table.Trials.Write(dir, trials)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRowsTakeEveryKindOfField(t *testing.T) {
	type row struct {
		table.Cell
		Count  int32    `parquet:"count"`
		Maybe  *float64 `parquet:"maybe,optional"`
		Flags  []bool   `parquet:"flags,list"`
		Unused string
	}
	db := aggregatetest.Open(t, runWith(t, "run"))
	got := aggregate.Rows[row](db, `FROM (VALUES ('m', 'a name that is not short', NULL, 7::HUGEINT, 0.5, [true, false]), ('n', '', 'x', NULL, NULL, [true]))
		t(model, condition, arm, count, maybe, flags)`)
	want := []row{
		{Cell: table.Cell{Model: "m", Condition: "a name that is not short"}, Count: 7, Maybe: new(0.5), Flags: []bool{true, false}},
		{Cell: table.Cell{Model: "n", Arm: "x"}, Flags: []bool{true}},
	}
	if err := db.Err(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSamplesComeFromAFolderOfAnyName(t *testing.T) {
	trial := func(id string, seed int64, success *bool, unchecked table.Unchecked) table.Trial {
		return table.Trial{Key: event.Key{Model: "m", CaseID: id, Seed: seed}, Status: table.OK, Success: success, Unchecked: unchecked}
	}
	dir := runWith(t, `it's [a]\b* `+"\xff", trial("a", 1, new(true), ""), trial("a", 2, new(false), ""), trial("b", 1, nil, "ambiguous_number"), trial("c", 1, nil, ""))
	db := aggregatetest.Open(t, dir)
	got := aggregate.Samples[table.Cell](db, "FROM metric.task_success")
	// The SHA-256 of b begins with 3e, and that of a with ca.
	want := map[table.Cell]stats.Sample{{Model: "m"}: {{CaseID: "b", Unknown: 1}, {CaseID: "a", Total: 1, N: 2, Hits: 1}}}
	if err := db.Err(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestADamagedTableIsNamedAndStopsLaterQueries(t *testing.T) {
	dir := runWith(t, "run")
	if err := os.WriteFile(dir.LocalPath(table.Trials.File()), []byte("not Parquet"), 0o666); err != nil {
		t.Fatal(err)
	}
	db := aggregatetest.Open(t, dir)
	aggregate.Samples[table.Cell](db, "FROM metric.csr")
	if rows := aggregate.Rows[table.Cell](db, "SELECT '' AS model, '' AS condition, '' AS arm"); rows != nil {
		t.Errorf("got %v after a failure", rows)
	}
	if err := db.Err(); fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), dir.Place(table.Trials.File())) {
		t.Errorf("got %v", err)
	}
}
