package sqlengine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func open(ctx context.Context, t testing.TB) *DB {
	t.Helper()
	db, err := Open(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

func eachValue(db *DB, script string, use func(string) error) error {
	query, err := db.Query(script)
	if err != nil {
		return err
	}
	return query.TextRows(func(value string, _ Column) string { return value }, func(row []Text) error { return use(row[0].Value) })
}

func TestSplit(t *testing.T) {
	db := open(t.Context(), t)
	for _, statements := range [][]string{
		{`select ';', 1 as ";", $q$;$q$, e'\';'`},
		{"select 1 -- a; b\n", " select /* ; /* ; */ ; */ 2"},
		{"pivot t on a", "select 1"},
	} {
		got := db.split(strings.Join(statements, ";") + ";; -- the end;")
		if !slices.EqualFunc(got, statements, func(s statement, want string) bool { return s.text == want }) {
			t.Errorf("got %v, want %q", got, statements)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("select ';' -- ;\n; from t /* ; */;;")
	db := open(f.Context(), f)
	f.Fuzz(func(t *testing.T, script string) {
		want, complaint := db.parse(script)
		if complaint != "" || strings.Contains(script, "\x00") {
			return
		}
		for _, statement := range db.split(script) {
			n, _ := db.parse(statement.text)
			want -= n
		}
		if want != 0 {
			t.Errorf("%q lost or gained statements as %v", script, db.split(script))
		}
	})
}

func TestNoExtensions(t *testing.T) {
	db := open(t.Context(), t)
	var settings []string
	err := eachValue(db, "select value from duckdb_settings() where name like 'auto%_known_extensions'", func(value string) error {
		settings = append(settings, value)
		return nil
	})
	if err != nil || !slices.Equal(settings, []string{"false", "false"}) {
		t.Errorf("got %v, %v", settings, err)
	}
	for _, verb := range []string{"INSTALL ", "LOAD "} {
		_, err := db.Query(verb + Literal(filepath.Join(t.TempDir(), "none.duckdb_extension")) + "; select 1")
		if err == nil || !strings.Contains(err.Error(), "no DuckDB extension") {
			t.Errorf("%s: got %v", verb, err)
		}
	}
}

func TestRowsStreamUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := 0
	err := eachValue(open(ctx, t), "from range(1000000000000000)", func(string) error {
		rows++
		cancel()
		return nil
	})
	if rows == 0 || err == nil {
		t.Errorf("got %d rows and %v", rows, err)
	}
}

func TestLateFailureIsNotTheEndOfTheRows(t *testing.T) {
	rows := 0
	err := eachValue(open(t.Context(), t), "select if(range = 900000, error('late'), 1) from range(1000000)", func(string) error {
		rows++
		return nil
	})
	// When one of DuckDB's threads fails it interrupts the others, and on a busy machine their error can come first.
	if _, ok := errors.AsType[Error](err); !ok || rows == 0 || !strings.Contains(err.Error(), "late") && !strings.Contains(err.Error(), "Interrupted") {
		t.Errorf("got %d rows and %v", rows, err)
	}
}

func TestCloseLeavesNoFiles(t *testing.T) {
	db, err := Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	if _, err := os.Stat(db.scratch); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s: %v", db.scratch, err)
	}
}
