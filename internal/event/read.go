package event

import (
	"iter"
	"slices"
	"strings"

	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

func files(dir *rundir.Dir) ([]string, error) {
	names, err := dir.List(rundir.EventsDir)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".parquet") }), err
}

// Attempts streams every sealed attempt of the run.
func Attempts(dir *rundir.Dir) iter.Seq2[Attempt, error] {
	return func(yield func(Attempt, error) bool) {
		names, err := files(dir)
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
	broken := fault.Input(dir.LocalPath(name), "an attempt's events are out of order or incomplete", "Restore the file as toolcanary wrote it.")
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

// Progress is how far one trial has come.
type Progress struct {
	Attempts int32
	// Fingerprint is that of the finished attempt, and "" while there is none.
	Fingerprint string
}

// ReadProgress returns the progress of every trial that has a sealed attempt.
func ReadProgress(dir *rundir.Dir) (map[Key]Progress, error) {
	type outline struct {
		Header
		Ended Ending `parquet:"ended,optional"`
	}
	names, err := files(dir)
	if err != nil {
		return nil, err
	}
	progress := map[Key]Progress{}
	for _, name := range names {
		for row, err := range rundir.Rows[outline](dir, name) {
			if err != nil {
				return nil, err
			}
			if row.Ended == "" {
				continue
			}
			trial := progress[row.Key]
			trial.Attempts = max(trial.Attempts, row.Attempt)
			if row.Ended != EndedInfra {
				trial.Fingerprint = row.Fingerprint
			}
			progress[row.Key] = trial
		}
	}
	return progress, nil
}
