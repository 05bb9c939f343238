package e2e_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolcanary/queries"
)

// eachReleasedRun gives test copies, at runs/default and runs/base, of each whole run that a release wrote. To add one,
// copy its folder to testdata/format-NAME: its views.sql says what the release answered. Never make one again.
// format-1-tables is a helpdesk on a scripted server, with canaries, variants, an attack and a scripted judge.
// format-1-traces is one on the bm25 baseline, with a served trial and an import of the made-up log beside it.
func eachReleasedRun(t *testing.T, test func(p *project, released releasedRun)) {
	t.Parallel()
	scripts, _ := filepath.Glob("testdata/format-*/views.sql")
	if len(scripts) == 0 {
		t.Fatal("no stored run has tables")
	}
	for _, script := range scripts {
		t.Run(filepath.Base(filepath.Dir(script)), func(t *testing.T) {
			p := newProject(t, nil)
			for _, root := range []string{"runs/default", "released/default", "runs/base"} {
				if err := os.CopyFS(p.path(root), os.DirFS(filepath.Dir(script))); err != nil {
					t.Fatal(err)
				}
			}
			const opening = "CREATE OR REPLACE VIEW"
			_, views, _ := strings.Cut(p.read("released/default/views.sql"), opening)
			test(p, releasedRun{p, opening + views, movedViews[filepath.Base(filepath.Dir(script))]})
		})
	}
}

// releasedRun is the release's own views, over a copy of the run that nothing touches.
type releasedRun struct {
	*project
	script string
	moved  []string
}

func (r releasedRun) views() (names []string) {
	for _, match := range regexp.MustCompile(`CREATE OR REPLACE VIEW (\w+)`).FindAllStringSubmatch(r.script, -1) {
		names = append(names, match[1])
	}
	return names
}

// In format-1-tables, answer checks met made-up results and two trials were offered no canary. Today's rules
// leave those out, which moves trials.checked and these views.
var movedViews = map[string][]string{
	"format-1-tables": {"csr", "csr_by_difficulty", "judge_agreement", "model_tests", "pass_k", "recovery_outcomes", "seed_spread", "success_correlations"},
}

// wantSameViews holds each released column of each released view to its name, place, type and, unless they have moved, values.
func (r releasedRun) wantSameViews() {
	r.Helper()
	script := strings.NewReplacer("getvariable('runs')", "MAP {'released/default': 'default'}", "REPLACE VIEW ", "REPLACE VIEW released.").Replace(r.script)
	var differences []string
	for _, view := range r.views() {
		script += fmt.Sprintf(`
			SET VARIABLE names = (SELECT list(column_name) FROM (DESCRIBE released.%[1]s));
			CREATE TABLE was_%[1]s AS SELECT COLUMNS(getvariable('names')) FROM released.%[1]s;
			CREATE TABLE now_%[1]s AS SELECT COLUMNS(getvariable('names')) FROM %[1]s;`, view)
		if slices.Contains(r.moved, view) {
			continue
		} else if view == "trials" {
			script += "UPDATE was_trials SET checked = NULL WHERE trial_id IN (SELECT trial_id FROM trials WHERE unchecked = 'made_up_result');"
		}
		differences = append(differences, fmt.Sprintf(`
			SELECT '%[1]s: ' || count(*) || ' rows differ' FROM ((FROM was_%[1]s EXCEPT ALL FROM now_%[1]s) UNION ALL (FROM now_%[1]s EXCEPT ALL FROM was_%[1]s))
			HAVING count(*) > 0`, view))
	}
	r.write("same.sql", "CREATE SCHEMA released;"+script+strings.Join(differences, " UNION ALL ")+` UNION ALL
		SELECT table_name[5:] || '.' || column_name || ' changed its type' FROM duckdb_columns() WHERE table_name SIMILAR TO '(was|now)_.*'
		GROUP BY table_name[5:], column_name HAVING count(DISTINCT data_type) > 1 UNION ALL
		SELECT table_name || '.' || column_name || ' has moved' FROM duckdb_columns() WHERE table_name NOT SIMILAR TO '(was|now)_.*' AND NOT internal
		GROUP BY table_name, column_name HAVING count(DISTINCT column_index) > 1`)
	if got := r.csv("--file=same.sql"); got != "" {
		r.Errorf("the views are not the release's:\n%s", got)
	}
}

func (p *project) tree(root string) map[string]string {
	p.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.path(root)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.read(filepath.Join(root, name))
		}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return files
}

// everyRow reads each column of each of today's views, and counts the rows of each run.
// judge_agreement is left out: it has rows only in the released tables, whose checks count made-up results.
func everyRow() string {
	var counts []string
	for _, view := range queries.Views {
		counts = append(counts, fmt.Sprintf("SELECT run, '%[1]s' AS view, count(*) AS n FROM %[1]s v WHERE length(v::VARCHAR) > 0 GROUP BY run", view.Name))
	}
	return "SELECT view, n, count(*) AS runs FROM (" + strings.Join(counts, " UNION ALL ") + ") WHERE view <> 'judge_agreement' GROUP BY ALL ORDER BY ALL"
}

func TestAReleasedRunAnswersAsItIs(t *testing.T) {
	eachReleasedRun(t, func(p *project, released releasedRun) {
		released.wantSameViews()
		if out := p.toolcanary(0, "query", everyRow()); !strings.HasPrefix(out.stderr, "warning: the tables of runs/default are out of date") || !strings.Contains(out.stdout, "trials") {
			p.Errorf("today's views gave:\n%s%s", out.stdout, out.stderr)
		}
		if !slices.Contains(released.views(), "rejects") {
			p.wantRows("SELECT count(origin) + count(reward) + (SELECT count(*) FROM rejects), typeof(max(reward)), typeof(max(source_line)) FROM trials", "0,DOUBLE,BIGINT")
		}
		id, tool, _ := strings.Cut(p.csv("SELECT trial_id, tool FROM calls WHERE kind = 'canary' ORDER BY ALL LIMIT 1"), ",")
		p.wantText(p.toolcanary(0, "show", id).stdout, "[trial "+id, "call "+tool, "canary of")
		if !maps.Equal(p.tree("runs/default"), p.tree("released/default")) {
			p.Error("reading the run changed it")
		}

		// The later stages need no ingest first.
		p.toolcanary(0, "verify")
		p.toolcanary(0, "analyze")
		released.wantSameViews()

		// compare scores both runs again, and must leave them whole.
		p.toolcanary(0, "compare", "--base", "runs/base")
		released.wantSameViews()
		p.toolcanary(0, "query", "--run", "runs/base", everyRow())
	})
}

func TestAReleasedRunDerivesTheSameValues(t *testing.T) {
	eachReleasedRun(t, func(p *project, released releasedRun) {
		for _, stage := range []string{"ingest", "verify", "analyze"} {
			p.toolcanary(0, stage)
		}
		released.wantSameViews()
		p.toolcanary(0, "compare", "--base", "runs/base")
		out := p.toolcanary(0, "reproduce", "--run", "released/default").stdout
		if released.moved != nil {
			p.wantText(out, "method has changed", "\n  trials: checked\n", "not vouched for: "+strings.Join(released.moved, ", ")+"\n")
		} else if strings.Contains(out, "method has changed") {
			p.Error(out)
		}

		// DuckDB takes a view's columns from the first file unless told otherwise, so both orders count.
		alone := p.csv(everyRow()) + "\n"
		for _, order := range [][2]string{{"runs/default", "released/default"}, {"released/default", "runs/default"}} {
			if mixed := p.csv(everyRow(), "--run", order[0], "--run", order[1]) + "\n"; mixed != strings.ReplaceAll(alone, ",1\n", ",2\n") {
				p.Errorf("%v together:\n%s\nand one alone:\n%s", order, mixed, alone)
			}
		}
	})
}

func TestAnUpgradeExcusesOnlyTheColumnsWhoseMethodChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	if err := os.CopyFS(p.path("runs/default"), os.DirFS("testdata/format-1-tables")); err != nil {
		t.Fatal(err)
	}
	const trials = "runs/default/tables/trials.parquet"
	p.csv("COPY (SELECT * REPLACE (false AS trapped) FROM '" + trials + "') TO 'flattering.parquet'; SELECT 1")
	p.write(trials, p.read("flattering.parquet"))
	p.wantText(p.toolcanary(1, "reproduce").stdout, "trials differs: in row", "trapped was")
}

// The release packed two baselines, with a case that offers no canary, and a logged call of an undefined tool.
// Every trial scores as it did, so no change of a fact explains the statistics that differ.
func TestAReleasedArchiveReproducesWhereOnlyItsStatisticsChanged(t *testing.T) {
	t.Parallel()
	archive, err := filepath.Abs("testdata/format-1-statistics.zip")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, nil)
	p.wantText(p.toolcanary(0, "reproduce", archive).stdout, "their method has changed", "csr: n_trials", "type_tests: warning", "verdicts: warning")
}

// A trace's id and marks are stored, so a reader that changed either would double the trials of a log that is imported again.
func TestAReleasedImportKnowsItsLogAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	log, err := os.ReadFile("testdata/format-1-traces.jsonl")
	if err := errors.Join(err, os.CopyFS(p.path("runs/default"), os.DirFS("testdata/format-1-traces"))); err != nil {
		t.Fatal(err)
	}
	p.write("agent.jsonl", string(log))
	p.wantText(p.toolcanary(2, "ingest", "--from", "agent.jsonl").stderr, "0 new traces, 0 grown, 9 already there, 1 rejected")
	p.wantRows("SELECT count(*), count(origin), (SELECT count(*) FROM rejects) FROM trials", "18,10,1")
}
