package queries

import (
	"path"
	"strings"
)

// sweep is the Stage of the views over all the nights of a sweep, and their folder.
const sweep = "sweep"

// SweepViews lists the views over all the nights of a sweep.
var SweepViews = func() (views []View) {
	entries, _ := files.ReadDir(sweep) // embedded, so it is there
	for _, entry := range entries {
		views = append(views, View{Name: strings.TrimSuffix(entry.Name(), ".sql"), Stage: sweep})
	}
	return views
}()

// SweepScript defines SweepViews. They read the folder in the DuckDB variable
// sweep, which the first line of each file defaults to the current one.
func SweepScript() string {
	var script strings.Builder
	for _, view := range SweepViews {
		script.WriteString(view.file())
	}
	return script.String()
}

func (v View) file() string {
	name := v.Name + ".sql"
	if v.Stage == sweep {
		name = path.Join(sweep, name)
	}
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err) // a table has no file here
	}
	return string(content)
}
