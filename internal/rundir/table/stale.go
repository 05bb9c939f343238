package table

import (
	"cmp"
	"errors"
	"slices"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// ErrStale is the cause of the error with which a stage refuses derived files that must be made again.
// No stage can run another, so that is left to the caller: see workflow/refresh.
var ErrStale = errors.New("derived files are stale")

// HasRun reports whether the stage has ever made its tables in this run. An unpacked archive has tables and no stamps.
func HasRun(dir *rundir.Dir, stage rundir.Stage) bool {
	return dir.HasStamp(stage) || slices.ContainsFunc(FilesOf(stage), dir.Exists)
}

// Command is what the user runs to get a stage's tables.
func Command(dir *rundir.Dir, stage rundir.Stage) string {
	if stage == rundir.Verify && dir.IsDue(stage) {
		stage = rundir.Analyze // which verifies with the last properties, where verify would take only its own flags
	}
	command := "toolcanary " + string(stage) + " --run " + dir.String()
	if stage != rundir.Ingest && !HasRun(dir, rundir.Ingest) {
		return Command(dir, rundir.Ingest) + " && " + command
	}
	return command
}

// CheckFiles refuses a run in which a wanted table is not what this program would write: it was scored
// by other rules, has other columns, is damaged, or has been lost. A table whose stage has not run passes.
//
// A file's columns are compared with those of its row type, so no number has to be raised when a table changes.
func CheckFiles(dir *rundir.Dir, wanted func(Listing) bool) error {
	files, _ := dir.List(rundir.TablesDir) // what cannot be listed counts as lost
	isThere := func(name string) bool { return slices.Contains(files, name) }
	isStale := func(l Listing) bool {
		if isThere(l.File()) {
			return !dir.Matches(l.File(), l.schema())
		}
		// Ingest deletes the tables of the later stages, so their stamps show a loss only if ingest's own tables are gone too,
		// or if the ingest was part of a refresh, which has not finished.
		return slices.ContainsFunc(FilesOf(l.Stage), isThere) || !isThere(Trials.File()) && dir.HasStamp(l.Stage) || dir.IsDue(l.Stage)
	}
	for _, l := range All {
		if wanted(l) && isStale(l) {
			return refuse(dir, l.Stage, l.File())
		}
	}
	return nil
}

// Of selects the tables of one stage, for CheckFiles.
func Of(stage rundir.Stage) func(Listing) bool {
	return func(l Listing) bool { return l.Stage == stage }
}

// Check refuses a run unless the stage's output is whole, of this version, and follows from the events as they are.
func Check(dir *rundir.Dir, stage rundir.Stage) error {
	if !dir.Current(stage) || stage != rundir.Ingest && Check(dir, rundir.Ingest) != nil {
		return refuse(dir, stage, "the output of "+string(stage))
	}
	return CheckFiles(dir, Of(stage))
}

// refuse reports a lost event file or an unreachable store first, since making the tables again would not help.
func refuse(dir *rundir.Dir, stage rundir.Stage, what string) error {
	refusal := &fault.Error{Place: dir.String(), Problem: what + " is missing or out of date", Fix: "Run: " + Command(dir, stage), Status: fault.StatusBadInput}
	if HasRun(dir, stage) {
		refusal.Cause = ErrStale
	}
	return cmp.Or(dir.CheckInventory(), error(refusal))
}

// OpenAfter opens and locks a run for work that reads the output of a stage, which must pass Check.
func OpenAfter(stage rundir.Stage, root string) (dir *rundir.Dir, release func(), err error) {
	if dir, err = rundir.Open(root); err != nil {
		return nil, nil, err
	}
	if release, err = dir.Lock(); err != nil {
		return nil, nil, err
	}
	if err := Check(dir, stage); err != nil {
		release()
		return nil, nil, err
	}
	return dir, release, nil
}
