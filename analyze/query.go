package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/analyze/internal/sqlformat"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
	"toolcanary/queries"
)

// QueryOptions is SQL over the views of some runs. A nil writer discards.
type QueryOptions struct {
	Dirs   []string
	Runs   string // a sweep's runs root, in place of Dirs: its kept nights are the runs, and it adds the views over all nights
	SQL    string
	Format string // table (the default), csv, json, jsonl, arrow or parquet
	Out    io.Writer
	Log    io.Writer
}

// Query writes the rows of the SQL's last statement to Out. It takes no lock
// and writes nothing into the runs.
func Query(ctx context.Context, opts QueryOptions) error {
	write, err := sqlformat.To(orDiscard(opts.Out), cmp.Or(opts.Format, "table"))
	if err != nil {
		return err
	}
	runs, nights, err := opts.open()
	if err != nil {
		return err
	}
	for _, r := range runs {
		if r.Exists(table.Trials.File()) && !r.Current(rundir.Ingest) {
			fmt.Fprintln(orDiscard(opts.Log), termtext.Line("warning: the tables of "+r.String()+" are out of date. "+catchUp(r, string(rundir.Analyze))))
		}
	}
	db, err := sqlengine.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	unavailable, err := createViews(db, runs)
	if err == nil && nights != nil {
		err = nights.createViews(db)
	}
	if err == nil {
		var query *sqlengine.Query
		if query, err = db.Query(opts.SQL); err == nil {
			err = write(query)
		}
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return explain(err, unavailable)
}

// createViews creates the views that every run can fill, and returns why not for each other one.
func createViews(db *sqlengine.DB, runs []run) (unavailable map[string]error, err error) {
	var entries []string
	for _, r := range runs {
		entries = append(entries, sqlengine.Literal(r.path)+": "+sqlengine.Literal(r.name))
	}
	if err := db.Exec("SET VARIABLE runs = MAP {" + strings.Join(entries, ", ") + "}"); err != nil {
		return nil, err
	}
	unavailable = map[string]error{}
	for _, view := range queries.Views {
		unavailable[view.Name] = createView(db, view, runs)
	}
	return unavailable, nil
}

func createView(db *sqlengine.DB, view queries.View, runs []run) error {
	for _, r := range runs {
		if !view.Available(r.Dir) {
			return fault.Input(r.String(), "the view "+view.Name+" needs the output of "+view.Stage+", which is missing", catchUp(r, view.Stage))
		}
	}
	if err := db.Exec(view.Definition()); err != nil {
		problem, _, _ := strings.Cut(err.Error(), "\n")
		return fault.Input("the view "+view.Name, termtext.Line(problem), "Restore the file. Those under tables/ can be rebuilt with ingest, verify and analyze.")
	}
	return nil
}

// catchUp says how to get a stage's output, with ingest first where the stage would ask for it.
func catchUp(r run, stage string) string {
	command := "toolcanary " + stage + " --run " + r.String()
	if (stage == string(rundir.Verify) || stage == string(rundir.Analyze)) && !r.Current(rundir.Ingest) {
		command = "toolcanary ingest --run " + r.String() + " && " + command
	}
	return "Run: " + command
}

var noSuchTable = regexp.MustCompile(`^Catalog Error: Table with name (\w+) does not exist`)

// explain turns DuckDB's complaints into bad input, and leaves other errors, such as a full disk, as they are.
func explain(err error, unavailable map[string]error) error {
	message, fromDuckDB := errors.AsType[sqlengine.Error](err)
	if !fromDuckDB {
		return err
	}
	if match := noSuchTable.FindStringSubmatch(string(message)); match != nil {
		if reason := unavailable[strings.ToLower(match[1])]; reason != nil {
			return reason
		}
	}
	return fault.Input("SQL", termtext.Block(string(message)), "SHOW TABLES lists the views, and DESCRIBE with a view's name lists its columns.")
}
