package analyze

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/queries"
)

func tryQuery(t *testing.T, format, sql string, dirs ...string) (out, log string, err error) {
	var outBuffer, logBuffer bytes.Buffer
	err = Query(t.Context(), QueryOptions{Dirs: dirs, SQL: sql, Format: format, Out: &outBuffer, Log: &logBuffer})
	return outBuffer.String(), logBuffer.String(), err
}

func wantRows(t *testing.T, sql, want string, dirs ...string) {
	t.Helper()
	if got, log, err := tryQuery(t, "csv", sql, dirs...); got != want || log != "" || err != nil {
		t.Errorf("%s: got %q, log %q, error %v; want %q", sql, got, log, err, want)
	}
}

func TestViewsAnswer(t *testing.T) {
	dir := finished(t, filepath.Join(t.TempDir(), "night"))
	release, err := dir.Lock()
	must(t, err)
	defer release()
	before := contents(t, dir.String())
	t.Chdir(dir.String())
	wantRows(t, "select run, condition, csr from csr", "run,condition,csr\nnight,baseline,0.0\nnight,full,0.25\n", ".")
	wantRows(t, "select harmful, noise_harmful from flips", "harmful,noise_harmful\n1.0,\n", ".")
	wantRows(t, "set timezone = 'Asia/Tokyo'; select time::date d, count(*) n from events group by d", "d,n\n2026-03-04,2\n", ".")
	if !maps.Equal(before, contents(t, dir.String())) {
		t.Error("query changed the run")
	}
}

func TestEveryColumnOfEveryTableHasItsView(t *testing.T) {
	dir := finished(t, t.TempDir())
	tables, err := dir.List(rundir.TablesDir)
	must(t, err)
	files, err := filepath.Glob("../queries/*.sql")
	must(t, err)
	if n := len(queries.Views); n != len(tables)+1 || n != len(files) {
		t.Errorf("%d views for events, %v and %v", n, tables, files)
	}
	t.Chdir(dir.String())
	sorted := func(header string) []string { return slices.Sorted(strings.SplitSeq(strings.TrimSpace(header), ",")) }
	for _, view := range queries.Views {
		file := table.Table[any]{Name: view.Name}.File()
		if view.Name == "events" {
			file = "events/full.parquet"
		}
		columns, _, err := tryQuery(t, "csv", fmt.Sprintf("select 1 as run, * from '%s' limit 0", file), ".")
		must(t, err)
		got, _, err := tryQuery(t, "csv", "from "+view.Name+" limit 0", ".")
		if must(t, err); !slices.Equal(sorted(got), sorted(columns)) {
			t.Errorf("the view %s has %s, and its file %s", view.Name, got, columns)
		}
	}
}

var awkwardNames = []string{`it's a "run"`, "a*", "a?", "[ab]", "{a,b}", "model=x", "é -- ;", ".hidden"}

func TestAwkwardPaths(t *testing.T) {
	parent := t.TempDir()
	for _, decoy := range []string{"a", "ab"} {
		ingested(t, filepath.Join(parent, decoy))
	}
	for _, name := range awkwardNames {
		dir := ingested(t, filepath.Join(parent, name))
		must(t, dir.CommitBytes("events/._full.parquet", []byte("left by a file manager")))
		literal := "'" + strings.ReplaceAll(name, "'", "''") + "'"
		got, _, err := tryQuery(t, "csv", "select run = "+literal+" ok, model, count(*) n from (select run, model from events union all select run, model from trials) group by all", dir.String())
		if want := "ok,model,n\ntrue,m,4\n"; got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	_, _, err := tryQuery(t, "csv", "from events", ingested(t, filepath.Join(parent, `a\b`)).String())
	wantBadInput(t, err, "backslash")
}

func TestSeveralRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, root := range []string{"old/run", "new/run", "other"} {
		ingested(t, root)
	}
	must(t, os.Symlink("other", "latest"))
	wantRows(t, "select run, count(*) n from events group by run order by run", "run,n\nnew/run,2\nold/run,2\nother,2\n",
		"old/run", "new/run/", "other", "latest", "./other")
}

func TestMissingAndStaleTables(t *testing.T) {
	whole, partial := finished(t, t.TempDir()).String(), ingested(t, t.TempDir())
	for sql, want := range map[string]string{"select holds from Verdicts": "verify", "select count(*) from csr": "analyze"} {
		_, _, err := tryQuery(t, "csv", sql, whole, partial.String())
		wantBadInput(t, err, "Run: toolcanary "+want+" --run "+partial.String())
	}
	wantRows(t, "select count(*) n from trials", "n\n4\n", whole, partial.String())

	must(t, partial.Clear(rundir.EventsDir, ""), partial.CommitBytes(table.Calls.File(), []byte("cut off")))
	out, log, err := tryQuery(t, "csv", "select count(*) n from trials", partial.String())
	if out != "n\n2\n" || !strings.Contains(log, "out of date") || err != nil {
		t.Errorf("stale tables: got %q, log %q, error %v", out, log, err)
	}
	for sql, want := range map[string]string{"from events": "toolcanary execute", "from calls": "calls.parquet"} {
		_, _, err = tryQuery(t, "csv", sql, partial.String())
		wantBadInput(t, err, want)
	}
}

func TestBadQueries(t *testing.T) {
	root := finished(t, t.TempDir()).String()
	for sql, want := range map[string]string{
		"select nope from csr":  "LINE 1: select nope from csr",
		"from trails":           `Did you mean "trials"`,
		"selec 1":               "syntax error",
		" -- nothing\n;":        "no statement",
		"create table t(a int)": "must be a query",
		"select error('\x1b')":  `\x1b`,
	} {
		out, _, err := tryQuery(t, "json", sql, root)
		if wantBadInput(t, err, want); out != "" {
			t.Errorf("%s wrote %q", sql, out)
		}
	}
	_, _, err := tryQuery(t, "cvs", "select 1", root)
	wantBadInput(t, err, `"csv"`)
	_, _, err = tryQuery(t, "", "select 1")
	wantBadInput(t, err, "--run")
}

func TestPatternsAndFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, root := range []string{"runs/a1", "runs/a2", "runs/b"} {
		ingested(t, root)
	}
	must(t, os.Mkdir("runs/archive", 0o777), os.WriteFile("runs/a.txt", nil, 0o666))
	const sql = "select string_agg(distinct run, ' ' order by run) r from trials"
	wantRows(t, sql, "r\na1 a2\n", "runs/a?/", "runs/a1")
	if out, log, err := tryQuery(t, "csv", sql, "runs/*"); out != "r\na1 a2 b\n" || log != "warning: runs/archive is not a run, and is left out\n" || err != nil {
		t.Errorf("got %q, log %q, error %v", out, log, err)
	}
	_, _, err := tryQuery(t, "csv", sql, "runs/b", "runs/c*")
	wantBadInput(t, err, "runs/c*: matches no run")

	var out strings.Builder
	if err := Query(t.Context(), QueryOptions{Runs: "runs", SQL: sql, Format: "csv", Out: &out}); out.String() != "r\na1 a2 b\n" {
		t.Errorf("a folder of runs gave %q, %v", &out, err)
	}
	wantBadInput(t, Query(t.Context(), QueryOptions{Runs: "runs/archive", SQL: sql}), "holds no runs")
	wantBadInput(t, Query(t.Context(), QueryOptions{Runs: "runs", SQL: "from trends"}), "nights of a sweep")
}

func TestSkipMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	finished(t, "whole")
	ingested(t, "partial")
	var out, log strings.Builder
	opts := QueryOptions{Dirs: []string{"*"}, SQL: "select run, (select count(distinct run) from trials) n from csr group by all", Format: "csv", Out: &out, Log: &log}
	wantBadInput(t, Query(t.Context(), opts), "--skip-missing")
	opts.SkipMissing = true
	if err := Query(t.Context(), opts); out.String() != "run,n\nwhole,2\n" || !strings.HasSuffix(log.String(), "of analyze: partial\n") || err != nil {
		t.Errorf("got %q, log %q, error %v", &out, &log, err)
	}
	opts.Dirs = []string{"partial"}
	wantBadInput(t, Query(t.Context(), opts), "toolcanary analyze")
}

// Only the views that the SQL names are created, which must not show.
func TestViewsThatTheSQLDoesNotName(t *testing.T) {
	root := ingested(t, t.TempDir()).String()
	for sql, want := range map[string]string{
		"show tables":     "\nexposures\n",
		"show all tables": ",exposures,",
		"describe":        ",exposures,",
		"select table_name from information_schema.tables": "\nexposures\n",
		"select view_name from duckdb_views()":             "\nexposures\n",
		"select count(*) from query_table('tri' || 'als')": "\n2\n",
		`select count(*) from main."Trials"`:               "\n2\n",
	} {
		if out, _, err := tryQuery(t, "csv", sql, root); !strings.Contains(out, want) {
			t.Errorf("%s: got %q, %v", sql, out, err)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	root, above := ingested(t, t.TempDir()).String(), "-- a; b\nset threads = 1;"+strings.Repeat("\n", 9)
	for sql, want := range map[string][]string{
		"select\n nope from trials":                   {"q.sql:12: Binder", "LINE 12:  nope from trials\n          ^"},
		"select 1;\nselec 2; select 3":                {"q.sql:12: Parser"},
		"create table t as\nfrom trails; from t":      {"q.sql:12: Catalog", `Did you mean "trials"`},
		"/* why\n */ -- so\nselect error('late')":     {"q.sql:13: Invalid Input Error: late"},
		"select 1,\nmodel::int from trials":           {"q.sql:12: Conversion"},
		"create table t(a int);\ndrop table t -- end": {"q.sql:12: the last statement"},
	} {
		err := Query(t.Context(), QueryOptions{Dirs: []string{root}, SQL: above + sql, File: "q.sql"})
		for _, part := range want {
			wantBadInput(t, err, part)
		}
	}
}
