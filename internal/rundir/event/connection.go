package event

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const connectionsDir = rundir.JournalDir + "/served"

// ServedSuffix is added to the label of a served trial that would otherwise share a cell with another kind.
const ServedSuffix = " (served)"

// ConnectionLog journals a served trial while it goes on. It needs no lock on the run, so servers
// hold up neither each other nor a report. Once it is closed, or its process is dead, SealLeftovers takes it.
type ConnectionLog struct {
	lock   *flock.Flock
	file   *os.File
	broken error // after a failed write the file may end mid-line, so nothing more is added
}

// lockOfConnection is a file of its own, since some systems keep readers out of a locked one.
func lockOfConnection(dir *rundir.Dir, name string) *flock.Flock {
	return flock.New(dir.LocalPath(path.Join(connectionsDir, "."+path.Base(name)+".lock")), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// StartConnection journals the events before a trial's first turn. Its Repeat is given when it is sealed.
func StartConnection(dir *rundir.Dir, opening Attempt) (_ *ConnectionLog, err error) {
	if err := os.MkdirAll(dir.LocalPath(connectionsDir), 0o777); err != nil {
		return nil, err
	}
	name := path.Join(connectionsDir, opening.TrialID+".jsonl")
	l := &ConnectionLog{lock: lockOfConnection(dir, name)}
	if err := l.lock.Lock(); err != nil {
		return nil, err
	}
	if l.file, err = os.OpenFile(dir.LocalPath(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, err = l.file.Write(tree.Line(opening))
	}
	if err != nil {
		return nil, cmp.Or(err, l.Close())
	}
	return l, nil
}

// SaveTurn journals the events of one turn. Saving the last turn again replaces it.
func (l *ConnectionLog) SaveTurn(events []Body) error {
	if l.broken == nil {
		_, l.broken = l.file.Write(tree.Line(events))
	}
	return l.broken
}

// Close ends the trial.
func (l *ConnectionLog) Close() error { return cmp.Or(l.file.Close(), l.lock.Close()) }

// readConnection returns the trial as it would be if it ended now, and no events if it has made no call.
func readConnection(dir *rundir.Dir, name string) (a Attempt, err error) {
	content, err := dir.ReadFile(name)
	if err != nil {
		return a, err
	}
	number := 0
	// A last line with no end was being written when the process died.
	for line := range bytes.Lines(content[:bytes.LastIndexByte(content, '\n')+1]) {
		var turn []Body
		if number++; number == 1 && json.Unmarshal(line, &a) == nil && len(a.Events) > 0 && a.Events[0].Type == Start {
			continue
		} else if number == 1 || json.Unmarshal(line, &turn) != nil || len(turn) == 0 || turn[0].Turn < 1 {
			return a, fault.Input(fmt.Sprintf("%s:%d", dir.LocalPath(name), number), "this line of the journal is damaged",
				"Delete this line and those after it, and run again: only their calls are lost.")
		}
		for a.End().Turn == turn[0].Turn && len(a.Events) > 1 {
			a.Events = a.Events[:len(a.Events)-1]
		}
		a.Events = append(a.Events, turn...)
	}
	if number < 2 {
		return Attempt{}, nil
	}
	a.Events = append(a.Events, Body{Type: End, Turn: a.End().Turn, TimeMicros: a.End().TimeMicros, Ended: EndedUnknown})
	return a, nil
}

func listConnections(dir *rundir.Dir) ([]string, error) {
	names, err := dir.List(connectionsDir)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".jsonl") }), err
}

// Connections returns the served trials that are not sealed. After SealLeftovers, they are those still going on.
func Connections(dir *rundir.Dir) (attempts []Attempt, err error) {
	names, err := listConnections(dir)
	for _, name := range names {
		if a, err := readConnection(dir, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		} else if a.Events != nil {
			attempts = append(attempts, a)
		}
	}
	return attempts, err
}

// OutcomesWithConnections is Outcomes followed by those that the unsealed served trials would have if they ended now.
func OutcomesWithConnections(dir *rundir.Dir) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		for outcome, err := range Outcomes(dir) {
			if !yield(outcome, err) {
				return
			}
		}
		unsealed, err := Connections(dir)
		if err != nil {
			yield(Outcome{}, err)
		}
		for _, a := range unsealed {
			if !yield(a.Outcome(), nil) {
				return
			}
		}
	}
}

// sealConnections moves the served trials that have ended into events. It needs the run's lock.
func sealConnections(dir *rundir.Dir) error {
	names, err := listConnections(dir)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(names, sealAfterAttempts) {
		var attempts []Attempt
		var ended []string
		for _, name := range batch {
			lock := lockOfConnection(dir, name)
			free, err := lock.TryLock()
			if err = cmp.Or(err, lock.Close()); err != nil {
				return err
			} else if !free {
				continue
			}
			a, err := readConnection(dir, name)
			if err != nil {
				return err
			}
			if ended = append(ended, name); a.Events != nil {
				attempts = append(attempts, a)
			}
		}
		if err := writeNumbered(dir, attempts); err != nil {
			return err
		}
		for _, name := range ended {
			if err := cmp.Or(dir.Remove(name), os.Remove(lockOfConnection(dir, name).Path())); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeNumbered makes each trial the next repeat of its key. It skips those that an interrupted seal has written already.
func writeNumbered(dir *rundir.Dir, attempts []Attempt) error {
	if attempts == nil {
		return nil
	}
	type cell struct{ model, condition string }
	next, sealed, imported := map[Key]int32{}, map[string]bool{}, map[cell]bool{}
	for outcome, err := range Outcomes(dir) {
		if err != nil {
			return err
		}
		if key := outcome.Key; outcome.Origin == Served {
			key.Repeat = 0
			next[key], sealed[outcome.TrialID] = max(next[key], outcome.Repeat+1), true
		} else if outcome.Origin == Imported {
			imported[cell{key.Model, key.Condition}] = true
		}
	}
	attempts = slices.DeleteFunc(attempts, func(a Attempt) bool { return sealed[a.TrialID] })
	slices.SortStableFunc(attempts, func(a, b Attempt) int { return cmp.Compare(a.Events[0].TimeMicros, b.Events[0].TimeMicros) })
	for i := range attempts {
		// Only here is it known: a log may be imported while the connection is open.
		for imported[cell{attempts[i].Model, attempts[i].Condition}] {
			attempts[i].Model += ServedSuffix
		}
		key := attempts[i].Key
		attempts[i].Repeat = next[key]
		next[key]++
	}
	return writeAttempts(dir, attempts)
}
