package execute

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

var errServerDown = errors.New("the server is down")

// tally counts how a lane's trials ended, and knows when the lane should stop.
type tally struct {
	pending  int
	patience int

	mu           sync.Mutex
	tried        int
	ended        map[event.Ending]int
	examples     map[event.Ending]string // the latest error of each ending
	failedInARow int
	stoppedBy    error
}

func newTally(pending int, model config.Model) *tally {
	return &tally{
		pending: pending, patience: max(giveUpAfter, 2*model.Concurrency*len(model.Replicas())),
		ended: map[event.Ending]int{}, examples: map[event.Ending]string{},
	}
}

func (t *tally) count(attempt event.Attempt) {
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
		t.stoppedBy = cmp.Or(t.stoppedBy, errServerDown)
	}
}

// expect lowers the number of pending trials, after an early stop.
func (t *tally) expect(pending int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = pending
}

func (t *tally) stop(reason error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stoppedBy = cmp.Or(t.stoppedBy, reason)
}

func (t *tally) stopped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stoppedBy != nil
}

// progress returns the trials that were tried, and those that still will be.
func (t *tally) progress() (tried, toGo int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stoppedBy != nil {
		return t.tried, 0
	}
	return t.tried, t.pending - t.tried
}

// The rest is for after the lane has ended.

func (t *tally) unfinished() int { return t.pending - t.tried + t.ended[event.EndedInfra] }

// failure says why trials are unfinished. It is nil if only a limit left them so.
func (t *tally) failure(model config.Model) error {
	if _, explained := errors.AsType[*fault.Error](t.stoppedBy); explained {
		return t.stoppedBy
	}
	if t.ended[event.EndedInfra] == 0 {
		return nil
	}
	fix := "Check the server, then run the same command to resume."
	if model.IsAgent() {
		fix = agentFix + " Mend it, then run the same command to resume."
	}
	return fault.Incomplete(fmt.Sprintf("model %q has %d unfinished trials. The last failure was: %s", model.Name, t.unfinished(), t.examples[event.EndedInfra]), fix)
}

func (t *tally) warnings() (warnings []string) {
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
