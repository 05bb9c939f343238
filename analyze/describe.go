package analyze

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
	"toolcanary/queries"
)

// Describe lists the views, or with a view's name its columns, in a format of Query. It needs no run.
func Describe(ctx context.Context, name, format string, out io.Writer) error {
	return answer(ctx, out, format, func(db *sqlengine.DB) (string, error) {
		if name == "" {
			var rows [][]string
			for _, view := range everyView {
				row, _ := view.Comments()
				rows = append(rows, []string{view.Name, view.Stage, row})
			}
			return values("view, stage, meaning", rows), nil
		}
		i := slices.Index(namesOf(everyView), strings.ToLower(name))
		if i < 0 {
			return "", fault.Input("--describe", fmt.Sprintf("there is no view %q", name), fault.Suggest(name, namesOf(everyView))+" --describe alone lists them.")
		}
		if err := createEmptyViews(db, everyView[i:i+1]); err != nil {
			return "", err
		}
		rows, err := columnsOf(db, everyView[i])
		return values("name, type, meaning", rows), err
	})
}

// ListRecipes lists the named queries, in a format of Query.
func ListRecipes(ctx context.Context, format string, out io.Writer) error {
	var rows [][]string
	for _, recipe := range queries.Recipes() {
		rows = append(rows, []string{recipe.Name, recipe.Question})
	}
	return answer(ctx, out, format, func(*sqlengine.DB) (string, error) { return values("name, question", rows), nil })
}

// values is a query that gives rows.
func values(columns string, rows [][]string) string {
	tuples := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, text := range row {
			cells[j] = sqlengine.Literal(text)
		}
		tuples[i] = "(" + strings.Join(cells, ", ") + ")"
	}
	return "FROM (VALUES " + strings.Join(tuples, ", ") + ") t(" + columns + ")"
}

// createEmptyViews creates views over tables with no rows, for DuckDB to say their types.
func createEmptyViews(db *sqlengine.DB, views []queries.View) error {
	root := filepath.Join(db.Scratch(), "run")
	dir, err := rundir.Create(root)
	if err != nil {
		return err
	}
	err = rundir.WriteRows[event.Event](dir, dir.EventsFile("none"), nil)
	for _, listing := range table.All {
		if err == nil && (listing.Stage == rundir.Ingest || slices.Contains(namesOf(views), listing.Name)) {
			err = listing.WriteEmpty(dir)
		}
	}
	if err == nil {
		err = (&catalog{runs: []run{{Dir: dir, path: root}}}).create(db, views)
	}
	if err != nil {
		return err
	}
	return createSweepViews(db, nil, new(nights.Book))
}

// columnsOf returns the name, type and comment of each column.
func columnsOf(db *sqlengine.DB, view queries.View) (rows [][]string, err error) {
	query, err := db.Query("FROM " + view.Name)
	if err != nil {
		return nil, err
	}
	_, comments := view.Comments()
	for _, column := range query.Columns {
		rows = append(rows, []string{column.Name, column.Type, comments[column.Name]})
	}
	return rows, nil
}
