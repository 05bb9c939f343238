// Package queries embeds the SQL views and the named queries, one a file.
//
// A view reads the runs in the DuckDB variable runs, a map from folder to name.
// The first line of each file defaults that variable to the current folder, so
// that the file runs alone in the stock duckdb CLI.
package queries

import (
	"embed"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

//go:embed *.sql sweep/*.sql metric/*.sql aggregate/*.sql
var files embed.FS

// View is one SQL view.
type View struct {
	Name  string
	Stage string // the one that writes what the view reads
}

// Views lists every view, in the order of the stages.
var Views = func() []View {
	views := []View{{Name: rundir.EventsDir, Stage: "execute"}}
	for _, stage := range []rundir.Stage{rundir.Ingest, rundir.Verify, rundir.Analyze} {
		for _, listing := range table.All {
			if listing.Stage == stage {
				views = append(views, View{Name: listing.Name, Stage: string(stage)})
			}
		}
	}
	return views
}()

// Definition is the view's file without its first line, whose getenv only the CLI has.
func (v View) Definition() string {
	_, definition, _ := strings.Cut(v.file(), "\n")
	return definition
}

// Available reports whether the run has the files that the view reads. DuckDB cannot create it otherwise.
func (v View) Available(dir *rundir.Dir) bool {
	if v.Name != rundir.EventsDir {
		return dir.Exists(table.Table[any]{Name: v.Name}.File())
	}
	names, _ := dir.List(rundir.EventsDir)
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".parquet") })
}
