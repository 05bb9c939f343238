package progress

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// giveUpAfter is the fewest trials in a row that must fail before a server is taken to be down.
const giveUpAfter = 32

// ErrServerDown is a reason to stop that needs no words of its own: the last failure tells it.
var ErrServerDown = errors.New("the server is down")

// Tally counts how one model's trials ended, and knows when no more should be started.
type Tally struct {
	patience int // how many trials may fail in a row

	mu           sync.Mutex
	pending      int
	tried        int
	ended        map[event.Ending]int
	examples     map[event.Ending]string // the latest error of each ending
	failedInARow int
	stoppedBy    error
}

// NewTally expects so many trials of the model.
func NewTally(pending int, model config.Model) *Tally {
	return &Tally{
		pending: pending, patience: max(giveUpAfter, 2*model.Concurrency*len(model.Replicas())),
		ended: map[event.Ending]int{}, examples: map[event.Ending]string{},
	}
}

// Count adds an attempt that has been recorded.
func (t *Tally) Count(attempt event.Attempt) {
	t.mu.Lock()
	defer t.mu.Unlock()
	end := attempt.End()
	t.tried++
	t.ended[end.Ended]++
	if end.Error != "" {
		t.examples[end.Ended] = end.Error
	}
	if t.failedInARow++; attempt.Finished() {
		t.failedInARow = 0
	}
	if t.failedInARow >= t.patience {
		t.stoppedBy = cmp.Or(t.stoppedBy, ErrServerDown)
	}
}

// Pending is how many trials are expected in all, tried or not.
func (t *Tally) Pending() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pending
}

// Expect lowers the number of pending trials, after an early stop.
func (t *Tally) Expect(pending int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = pending
}

// Stop asks that no more trials be started. The first reason is kept.
func (t *Tally) Stop(reason error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stoppedBy = cmp.Or(t.stoppedBy, reason)
}

// Stopped is true after Stop, or after too many failures in a row.
func (t *Tally) Stopped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stoppedBy != nil
}

// progress returns the trials that were tried, and those that still will be.
func (t *Tally) progress() (tried, toGo int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stoppedBy != nil {
		return t.tried, 0
	}
	return t.tried, t.pending - t.tried
}

// Unfinished counts the trials that failed or were never tried. It and the methods below are for after the last trial.
func (t *Tally) Unfinished() int { return t.pending - t.tried + t.ended[event.EndedInfra] }

// Failure says why trials are unfinished. It is nil if only a limit left them so.
func (t *Tally) Failure(model, fix string) error {
	if _, explained := errors.AsType[*fault.Error](t.stoppedBy); explained {
		return t.stoppedBy
	}
	if t.ended[event.EndedInfra] == 0 {
		return nil
	}
	return fault.Incomplete(fmt.Sprintf("model %q has %d unfinished trials. The last failure was: %s", model, t.Unfinished(), t.examples[event.EndedInfra]), fix)
}

// Warnings describes the endings that count as results, but that the user may want to prevent.
func (t *Tally) Warnings() (warnings []string) {
	for _, trouble := range []struct {
		ending event.Ending
		text   string
	}{
		{event.EndedContext, "overflowed the context. Serve a larger one, and use a new run."},
		{event.EndedRefused, "ended when the server refused a request."},
		{event.EndedCutOff, "were cut off at a limit on the reply's length."},
		{event.EndedCrashed, "ended when the agent failed after a call. They count, with their calls and no answer. The last time,"},
	} {
		if n := t.ended[trouble.ending]; n > 0 {
			warnings = append(warnings, strings.Join(strings.Fields(fmt.Sprintf("%d trials %s %s", n, trouble.text, t.examples[trouble.ending])), " "))
		}
	}
	return warnings
}
