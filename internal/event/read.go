package event

import (
	"iter"
	"slices"
	"strings"

	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

// Files lists the run's event files.
func Files(dir *rundir.Dir) ([]string, error) {
	names, err := dir.List(rundir.EventsDir)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".parquet") }), err
}

// WithUnsealed is Attempts followed by those that are still in a journal, for readers that may not seal it.
// One that is being sealed may come twice.
func WithUnsealed(dir *rundir.Dir) iter.Seq2[Attempt, error] {
	return func(yield func(Attempt, error) bool) {
		unsealed, err := Unsealed(dir)
		if err != nil {
			yield(Attempt{}, err)
			return
		}
		for attempt, err := range Attempts(dir) {
			if !yield(attempt, err) {
				return
			}
		}
		for _, attempt := range unsealed {
			if !yield(attempt, nil) {
				return
			}
		}
	}
}

// Attempts streams every sealed attempt of the run.
func Attempts(dir *rundir.Dir) iter.Seq2[Attempt, error] {
	return func(yield func(Attempt, error) bool) {
		names, err := Files(dir)
		if err != nil {
			yield(Attempt{}, err)
			return
		}
		for _, name := range names {
			if !attemptsOf(dir, name, yield) {
				return
			}
		}
	}
}

func attemptsOf(dir *rundir.Dir, name string, yield func(Attempt, error) bool) (more bool) {
	broken := fault.Input(dir.Place(name), "an attempt's events are out of order or incomplete", "Restore the file as toolcanary wrote it.")
	var current Attempt
	for row, err := range rundir.Rows[Event](dir, name) {
		if err == nil && (int(row.Seq) != len(current.Events) || (row.Seq == 0) != (row.Type == Start) || row.Seq > 0 && row.Header != current.Header) {
			err = broken
		}
		if err != nil {
			yield(Attempt{}, err)
			return false
		}
		current.Header, current.Events = row.Header, append(current.Events, row.Body)
		if row.Type == End {
			if !yield(current, nil) {
				return false
			}
			current = Attempt{}
		}
	}
	if current.Events != nil {
		yield(Attempt{}, broken)
	}
	return current.Events == nil
}

// Outcome is how one attempt ended.
type Outcome struct {
	Header
	Ended Ending `parquet:"ended,optional"`
}

// Outcomes streams the outcome of every sealed attempt, without reading the other columns.
func Outcomes(dir *rundir.Dir) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		names, err := Files(dir)
		if err != nil {
			yield(Outcome{}, err)
			return
		}
		for _, name := range names {
			for row, err := range rundir.Rows[Outcome](dir, name) {
				if (err != nil || row.Ended != "") && !yield(row, err) {
					return
				}
			}
		}
	}
}
