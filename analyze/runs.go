package analyze

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/queries"
)

// run is one of the runs that a query reads.
type run struct {
	*rundir.Dir
	given *rundir.Dir // for messages; it is Dir unless that is a refreshed copy
	path  string      // absolute, with no links
	name  string      // its value in the run column
}

// open returns the runs to query, and for a sweep its nights too.
func (o QueryOptions) open() (runs []run, trends *Trends, err error) {
	var roots []string
	if o.Runs == "" {
		roots, err = expand(o.Dirs, orDiscard(o.Log))
	} else {
		roots, trends, err = runsIn(o.Runs)
	}
	if err == nil && (roots != nil || trends == nil) {
		runs, err = openRuns(roots)
	}
	return runs, trends, err
}

// expand replaces each pattern by the runs that it matches. A path that exists is no pattern.
func expand(given []string, log io.Writer) (roots []string, err error) {
	for _, pattern := range given {
		if _, err := os.Lstat(pattern); err == nil || !strings.ContainsAny(pattern, "*?[") || strings.Contains(pattern, "://") {
			roots = append(roots, pattern)
			continue
		}
		matches, _ := filepath.Glob(filepath.Clean(pattern)) // a broken pattern matches nothing
		before := len(roots)
		for _, match := range matches {
			if _, err := os.Stat(filepath.Join(match, rundir.ManifestFile)); err == nil || errors.Is(err, fs.ErrPermission) {
				roots = append(roots, match)
			} else if info, err := os.Stat(match); err == nil && info.IsDir() {
				fmt.Fprintln(log, display.Line("warning: "+match+" is not a run, and is left out"))
			}
		}
		if len(roots) == before {
			return nil, fault.Input(pattern, "matches no run", "Give a pattern for the runs' own folders, such as 'runs/*'.")
		}
	}
	return roots, nil
}

// runsIn returns the kept nights of a sweep, or else every run in the folder.
func runsIn(folder string) (roots []string, trends *Trends, err error) {
	root, err := rundir.OpenRoot(folder)
	if err != nil {
		return nil, nil, err
	}
	book, err := nights.Load(root)
	if err != nil {
		return nil, nil, err
	}
	if len(book.Nights) > 0 {
		for _, night := range book.Kept() {
			roots = append(roots, root.Join(night.Name))
		}
		return roots, &Trends{root, book}, nil
	}
	names, err := root.Runs()
	if err == nil && names == nil {
		err = fault.Input(folder, "no sweep has run here, and it holds no runs", "Name the folder above the runs with --runs DIR, or one run with --run DIR.")
	}
	for _, name := range names {
		roots = append(roots, root.Join(name))
	}
	return roots, nil, err
}

// Refresh makes a run's stale tables again, and returns the run that has them: root itself, or a copy of it.
// This stage cannot run the earlier ones, so its caller supplies the function. With nil, a stale table is an error.
type Refresh func(ctx context.Context, root string) (string, error)

// ifStale returns dir if refusal is nil, and the run with fresh tables if refusal is for stale ones.
func (refresh Refresh) ifStale(ctx context.Context, dir *rundir.Dir, refusal error) (*rundir.Dir, error) {
	if refresh == nil || !errors.Is(refusal, table.ErrStale) {
		return dir, refusal
	}
	root, err := refresh(ctx, dir.String())
	if err != nil {
		return nil, err
	}
	return rundir.Open(root)
}

// refreshRuns makes sure that none of the views reads a stale table. Each run keeps its name.
func refreshRuns(ctx context.Context, runs []run, views []queries.View, refresh Refresh) error {
	names := namesOf(views)
	for i, r := range runs {
		refusal := table.CheckFiles(r.Dir, func(l table.Listing) bool { return slices.Contains(names, l.Name) })
		if refusal == nil {
			continue
		}
		dir, err := refresh.ifStale(ctx, r.Dir, refusal)
		if err != nil {
			return err
		}
		runs[i].Dir = dir
		if runs[i].path, err = pathForDuckDB(dir); err != nil {
			return err
		}
	}
	return nil
}

// warnOfNewEvents names the runs whose tables lack their latest events. It checks them side by side, since each check reads a whole run.
func warnOfNewEvents(runs []run, log io.Writer) {
	behind := make([]bool, len(runs))
	var checks errgroup.Group
	checks.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range runs {
		checks.Go(func() error {
			behind[i] = r.Exists(table.Trials.File()) && !r.Current(rundir.Ingest)
			return nil
		})
	}
	_ = checks.Wait()
	for i, r := range runs {
		if behind[i] {
			fmt.Fprintln(log, display.Line("warning: the tables of "+r.String()+" are out of date. Run: toolcanary analyze --run "+r.String()))
		}
	}
}

// openRuns opens each run once, however often it is named, so that no row is doubled.
func openRuns(roots []string) ([]run, error) {
	if len(roots) == 0 {
		return nil, fault.Input("--run", "no run was named", "Name one with --run DIR.")
	}
	var runs []run
	for _, root := range roots {
		dir, err := rundir.Open(root)
		if err == nil {
			err = dir.CheckInventory()
		}
		if err != nil {
			return nil, err
		}
		path, err := pathForDuckDB(dir)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(runs, func(r run) bool { return r.path == path }) {
			runs = append(runs, run{Dir: dir, given: dir, path: path})
		}
	}
	for i := range runs {
		runs[i].name = shortestName(runs[i].path, runs)
	}
	return runs, nil
}

// pathForDuckDB returns the absolute path, with no links, of a folder on this machine that has the run's files.
func pathForDuckDB(dir *rundir.Dir) (string, error) {
	path, err := dir.LocalCopy()
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil && strings.Contains(filepath.ToSlash(path), `\`) {
		err = fault.Input(path, "DuckDB would take the backslash in this path for a separator", "Rename the folder.")
	}
	return path, err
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
