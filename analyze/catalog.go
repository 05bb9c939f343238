package analyze

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/analyze/internal/trend"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/queries"
)

var everyView = slices.Concat(queries.Views, queries.SweepViews)

func namesOf(views []queries.View) (names []string) {
	for _, view := range views {
		names = append(names, view.Name)
	}
	return names
}

var (
	sqlWord = regexp.MustCompile(`\w+`)
	// namesNoView finds SQL that may list the views, or put a view's name together.
	namesNoView = regexp.MustCompile(`\b(show|(describe|desc)\s+(all\s+)?tables|pragma|information_schema|query|query_table|json_execute_serialized_sql)\b|\b(duckdb|pg|sqlite|pragma)_|\bdescribe\W*$`)
)

// viewsFor returns the views that sql may use. Creating one opens its file in every run, so the others are spared.
func viewsFor(sql string) []queries.View {
	if sql = strings.ToLower(sql); namesNoView.MatchString(sql) {
		return everyView
	}
	words := sqlWord.FindAllString(sql, -1)
	for _, derived := range queries.Needs(sql) {
		words = append(words, namesOf(queries.ReadBy(derived.Definition))...)
	}
	return slices.DeleteFunc(slices.Clone(everyView), func(view queries.View) bool { return !slices.Contains(words, view.Name) })
}

// catalog creates views over some runs.
type catalog struct {
	runs        []run
	nights      *Trends // nil without a sweep
	skipMissing bool
	log         io.Writer
	// unavailable says why a view was not created. That is an error only if the SQL uses the view.
	unavailable map[string]error
}

func (c *catalog) create(db *sqlengine.DB, views []queries.View) error {
	if err := db.Exec(setRuns("runs", c.runs)); err != nil {
		return err
	}
	c.unavailable = map[string]error{}
	for _, view := range views {
		if !slices.Contains(queries.SweepViews, view) {
			c.unavailable[view.Name] = c.createView(db, view)
		}
	}
	if c.nights == nil {
		return nil
	}
	points, err := trend.ReadPoints(c.nights.Root, c.nights.Book)
	if err != nil {
		return err
	}
	return createSweepViews(db, points, c.nights.Book)
}

// createDerived creates the metrics and aggregates that sql names.
func createDerived(db *sqlengine.DB, sql string) error {
	for _, derived := range queries.Needs(sql) {
		if err := db.Exec(derived.Definition); err != nil {
			return err
		}
	}
	return nil
}

// createView returns why it could not, or nil.
func (c *catalog) createView(db *sqlengine.DB, view queries.View) (why error) {
	var having, lacking []run
	for _, r := range c.runs {
		if view.Available(r.Dir) {
			having = append(having, r)
		} else {
			lacking = append(lacking, r)
		}
	}
	definition := view.Definition()
	if lacking != nil && (having == nil || !c.skipMissing) {
		return errLacking(view, lacking, having != nil)
	} else if lacking != nil {
		var names []string
		for _, r := range lacking {
			names = append(names, r.name)
		}
		fmt.Fprintln(c.log, display.Line("warning: the view "+view.Name+" leaves out the runs that lack the output of "+view.Stage+": "+strings.Join(names, ", ")))
		own := "runs_of_" + view.Name
		definition = setRuns(own, having) + strings.ReplaceAll(definition, "getvariable('runs')", "getvariable('"+own+"')")
	}
	if err := db.Exec(definition); err != nil {
		problem, _, _ := strings.Cut(err.Error(), "\n")
		return fault.Input("the view "+view.Name, display.Line(problem), "Restore the file. Those under tables/ can be rebuilt with ingest, verify and analyze.")
	}
	return nil
}

func errLacking(view queries.View, lacking []run, othersHaveIt bool) error {
	problem := "the view " + view.Name + " needs the output of " + view.Stage + ", which is missing"
	first := lacking[0].given
	fix := "Run: " + table.Command(first, rundir.Stage(view.Stage))
	if view.Name == rundir.EventsDir {
		fix = "Run: toolcanary execute --run " + first.String()
	}
	if len(lacking) > 1 {
		problem += fmt.Sprintf(" in %d runs, of which this is the first", len(lacking))
	}
	if othersHaveIt {
		fix += "\n  Or add --skip-missing, to read only the runs that have it."
	}
	return fault.Input(first.String(), problem, fix)
}

// setRuns is the statement that gives a variable the map from folder to name which the views read.
func setRuns(variable string, runs []run) string {
	var entries []string
	for _, r := range runs {
		entries = append(entries, sqlengine.Literal(r.path)+": "+sqlengine.Literal(r.name))
	}
	return "SET VARIABLE " + variable + " = MAP {" + strings.Join(entries, ", ") + "};"
}

// createSweepViews makes the views over all nights, from a copy of their tables that lasts as long as db.
func createSweepViews(db *sqlengine.DB, points []trend.Point, book *nights.Book) error {
	scratch := func(name string, write func(io.Writer) error) error {
		return rundir.CommitFile(filepath.Join(db.Scratch(), name), write)
	}
	if err := cmp.Or(trend.WritePoints(scratch, points), trend.WriteLedger(scratch, book)); err != nil {
		return err
	}
	return db.Exec("SET VARIABLE sweep = " + sqlengine.Literal(db.Scratch()) + ";\n" + queries.SweepScript())
}
