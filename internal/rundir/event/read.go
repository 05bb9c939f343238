package event

import (
	"iter"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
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
			for attempt, err := range AttemptsIn(dir, name) {
				if attempt.Events = slices.Clone(attempt.Events); !yield(attempt, err) || err != nil {
					return
				}
			}
		}
	}
}

// AttemptsIn streams the attempts of one event file. Their Events are valid only until the next.
func AttemptsIn(dir *rundir.Dir, name string) iter.Seq2[Attempt, error] {
	return func(yield func(Attempt, error) bool) {
		broken := fault.Input(dir.Place(name), "an attempt's events are out of order or incomplete", "Restore the file as toolcanary wrote it.")
		var current Attempt
		for batch, err := range rundir.Batches[Event](dir, name) {
			if err != nil {
				yield(Attempt{}, err)
				return
			}
			for i := range batch {
				row := &batch[i]
				if row.Seq == 0 {
					current.Header = row.Header
				}
				if int(row.Seq) != len(current.Events) || (row.Seq == 0) != (row.Type == Start) || row.Header != current.Header {
					yield(Attempt{}, broken)
					return
				}
				if current.Events = append(current.Events, row.Body); row.Type == End {
					if !yield(current, nil) {
						return
					}
					current.Events = current.Events[:0]
				}
			}
		}
		if len(current.Events) > 0 {
			yield(Attempt{}, broken)
		}
	}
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
