package analyze

import (
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

// run is one of the runs that a query reads.
type run struct {
	*rundir.Dir
	path string // absolute, with no links
	name string // its value in the run column
}

// openRuns opens each run once, however often it is named, so that no row is doubled.
func openRuns(roots []string) ([]run, error) {
	if len(roots) == 0 {
		return nil, fault.Input("--run", "no run was named", "Name one with --run DIR.")
	}
	var runs []run
	for _, root := range roots {
		dir, err := rundir.Open(root)
		if err != nil {
			return nil, err
		}
		path, err := dir.LocalCopy()
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return nil, err
		}
		if strings.Contains(filepath.ToSlash(path), `\`) {
			return nil, fault.Input(path, "DuckDB would take the backslash in this path for a separator", "Rename the folder.")
		}
		if !slices.ContainsFunc(runs, func(r run) bool { return r.path == path }) {
			runs = append(runs, run{Dir: dir, path: path})
		}
	}
	for i := range runs {
		runs[i].name = shortestName(runs[i].path, runs)
	}
	return runs, nil
}

// shortestName is the folder's name, with as many parents as tell it from the other runs.
func shortestName(path string, runs []run) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	for from := len(parts) - 1; from > 0; from-- {
		name := strings.Join(parts[from:], "/")
		if !slices.ContainsFunc(runs, func(r run) bool {
			return r.path != path && strings.HasSuffix(filepath.ToSlash(r.path), "/"+name)
		}) {
			return name
		}
	}
	return path
}
