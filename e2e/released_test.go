package e2e_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each testdata/format-* folder is a run that a release wrote, without the files that can be made again. Never remake one.
//
//	format-1         examples/helpdesk on the baselines
//	format-1-tables  a helpdesk on a scripted server, with canaries, variants, an attack and a scripted judge
//	format-1-traces  one on the bm25 baseline, with a served trial and an import of the made-up log beside it
func (p *project) copyStored(name, root string) {
	p.Helper()
	if err := os.CopyFS(p.path(root), os.DirFS("testdata/"+name)); err != nil {
		p.Fatal(err)
	}
}

// deriveStored copies a stored run to root, and makes its tables and report.
func (p *project) deriveStored(name, root string) {
	p.Helper()
	p.copyStored(name, root)
	for _, stage := range []string{"ingest", "verify", "analyze"} {
		p.toolcanary(0, stage, "--run", root)
	}
}

// releasedView is what one of the release's views answered. NAME.expected.jsonl has a line
// with this object for each view, and after it a line for each row: ["VIEW", value, ...].
type releasedView struct {
	View    string
	Columns []string // each is "NAME TYPE"
	// SHA256 stands for the rows of a large view, sorted and joined by newlines.
	SHA256 string
	// MethodChanged marks a view whose values today's rules compute differently. It has no rows.
	MethodChanged bool `json:"method_changed"`
	rows          []string
}

var endOfBoundedMean = regexp.MustCompile(`^((harmful|helpful|unrelated|lift|rounds)_)?(lower|upper) `)

// hideIntervals keeps only whether a row has them, where the release gave the wider betting interval.
func (view releasedView) hideIntervals(row []any) {
	for i, column := range view.Columns {
		if endOfBoundedMean.MatchString(column) && !slices.Contains([]string{"bounds", "survival_curve", "stops"}, view.View) {
			row[1+i] = row[1+i] != nil
		}
	}
}

// hideRecoveryRule blanks how the two properties of recovery are worded, and their files' names. Their findings must stay.
func (view releasedView) hideRecoveryRule(row []any) {
	if !slices.Contains(row, "canary-recovers") && !slices.Contains(row, "recovery-reachable") {
		return
	}
	for i, column := range view.Columns {
		if slices.Contains([]string{"statement", "formula", "smv_file"}, strings.Fields(column)[0]) {
			row[1+i] = nil
		}
	}
}

func readReleasedViews(t *testing.T, file string) (views []releasedView) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if strings.HasPrefix(line, "{") {
			views = append(views, decode[releasedView](t, line))
		} else {
			last := &views[len(views)-1]
			last.rows = append(last.rows, line)
		}
	}
	return views
}

// rowsNow returns the released columns of today's views, as the lines of an expected file, sorted.
func (p *project) rowsNow(views []releasedView) map[string][]string {
	var selects []string
	for _, view := range views {
		values := "'" + view.View + "'"
		for _, column := range view.Columns {
			values += `, "` + strings.Fields(column)[0] + `"`
		}
		selects = append(selects, fmt.Sprintf("SELECT '%[1]s' AS view, json_array(%s)::VARCHAR AS line FROM %[1]s", view.View, values))
	}
	rows := map[string][]string{}
	out := p.toolcanary(0, "query", "--format", "json", strings.Join(selects, " UNION ALL ")+" ORDER BY line").stdout
	for _, row := range decode[[]struct{ View, Line string }](p.T, out) {
		rows[row.View] = append(rows[row.View], row.Line)
	}
	return rows
}

// normalRows respells rows in one way and sorts them. change may edit each row first.
func (p *project) normalRows(lines []string, change func(row []any)) (rows []string) {
	for _, line := range lines {
		row := decode[[]any](p.T, line)
		change(row)
		respelt, _ := json.Marshal(row)
		rows = append(rows, string(respelt))
	}
	slices.Sort(rows)
	return rows
}

// wantReleasedViews holds each released column of the default run to its name, place, type and values.
func (p *project) wantReleasedViews(views []releasedView) {
	p.Helper()
	columns := strings.Split(p.csv("SELECT table_name || ' ' || column_index || ' ' || column_name || ' ' || data_type FROM duckdb_columns() WHERE NOT internal"), "\n")
	// The release checked answers against made-up results. Today's rules leave those trials unchecked.
	unchecked := strings.Fields(p.csv("SELECT trial_id FROM trials WHERE unchecked = 'made_up_result'"))
	now := p.rowsNow(views)
	now["contrasts"] = slices.DeleteFunc(now["contrasts"], func(row string) bool { return strings.Contains(row, `"paper_recovery"`) }) // a newer measure
	for _, view := range views {
		for i, column := range view.Columns {
			if !slices.Contains(columns, fmt.Sprint(view.View, " ", i+1, " ", column)) {
				p.Errorf("column %d of %s is no longer %s", i+1, view.View, column)
			}
		}
		hideChanges := func(row []any) {
			view.hideIntervals(row)
			view.hideRecoveryRule(row)
			if view.View == "triage" && slices.Contains(row, "other-tool") { // the release sent its reader to loosen the case
				row[1+slices.Index(view.Columns, "fix VARCHAR")] = nil
			}
		}
		uncheck := func(row []any) {
			if view.View == "trials" && slices.Contains(unchecked, row[1+slices.Index(view.Columns, "trial_id VARCHAR")].(string)) {
				row[1+slices.Index(view.Columns, "checked BOOLEAN")] = nil
			}
			hideChanges(row)
		}
		switch {
		case view.MethodChanged, view.View == "weakest_types": // the release named one from trap rates
		case view.SHA256 != "":
			if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(now[view.View], "\n")))); sum != view.SHA256 {
				p.Errorf("the rows of %s are not the release's", view.View)
			}
		default:
			if diff := cmp.Diff(p.normalRows(view.rows, uncheck), p.normalRows(now[view.View], hideChanges)); diff != "" {
				p.Errorf("%s (-released +now):\n%s", view.View, diff)
			}
		}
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

func TestAReleasedRunGivesItsValues(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"format-1-tables", "format-1-traces"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, nil)
			p.deriveStored(name, "runs/default")
			p.wantReleasedViews(readReleasedViews(t, "testdata/"+name+".expected.jsonl"))
			id, tool, _ := strings.Cut(p.csv("SELECT trial_id, tool FROM calls WHERE kind = 'canary' ORDER BY ALL LIMIT 1"), ",")
			p.wantText(p.toolcanary(0, "show", id).stdout, "[trial "+id, "call "+tool, "canary of")
			p.copyStored(name, "runs/base")
			p.toolcanary(0, "compare", "--base", "runs/base")
		})
	}
}

func TestARunOfFormat1StillOpens(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.deriveStored("format-1", "runs/default")
	p.wantRows("select model, count(*), sum(n_canary_calls) from trials group by all order by 1", "bm25,12,6\nrandom,12,5")
	p.wantRows("select count(*) from events where type = 'call'", "24")
	p.wantText(p.toolcanary(0, "show", "51d6ace58f5c9160").stdout, "call internal_update_ticket [prerequisite canary of update_ticket]")
}

// rewriteTable replaces columns of one of the default run's tables. DuckDB's file has no number of rules, like the first release's.
func (p *project) rewriteTable(name, replacements string) {
	p.Helper()
	file := "runs/default/tables/" + name + ".parquet"
	p.csv("COPY (SELECT * REPLACE (" + replacements + ") FROM '" + file + "') TO 'rewritten.parquet'; SELECT 1")
	p.write(file, p.read("rewritten.parquet"))
}

func TestAnUpgradeExcusesOnlyTheColumnsWhoseMethodChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.deriveStored("format-1-tables", "runs/default")
	p.rewriteTable("success_rates", "n_trials + 1 AS n_trials")
	p.wantText(p.toolcanary(1, "reproduce").stdout, "success_rates differs")
	p.rewriteTable("trials", "true AS checked")
	p.wantText(p.toolcanary(0, "reproduce").stdout, "method has changed", "\n  trials: checked\n", "not vouched for: success_rates\n")
	p.rewriteTable("trials", "false AS trapped")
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
	p.wantText(p.toolcanary(0, "reproduce", archive).stdout, "their method has changed", "csr: n_trials", "type_tests: warning", "verdicts: upper, statement, formula, warning", "selection: lower, upper")
}

// A trace's id and marks are stored, so a reader that changed either would double the trials of a log that is imported again.
func TestAReleasedImportKnowsItsLogAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	log, err := os.ReadFile("testdata/format-1-traces.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	p.copyStored("format-1-traces", "runs/default")
	p.write("agent.jsonl", string(log))
	p.wantText(p.toolcanary(2, "ingest", "--from", "agent.jsonl").stderr, "0 new traces, 0 grown, 9 already there, 1 rejected")
	p.wantRows("SELECT count(*), count(origin), (SELECT count(*) FROM rejects) FROM trials", "18,10,1")
}
