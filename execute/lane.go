package execute

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/termtext"
)

// giveUpAfter is how many trials in a row may fail before a server is taken to be down.
const giveUpAfter = 32

// lane runs the unfinished trials of one model. Lanes run side by side, so a slow model holds up no other.
type lane struct {
	*sweep
	model   config.Model
	client  *chat.Client // nil for a baseline
	groups  [][]event.Key
	pending int

	diagnosis struct {
		sync.Mutex
		done bool
		err  error
	}

	mu           sync.Mutex
	ended        map[event.Ending]int
	examples     map[event.Ending]string // the latest error of each ending
	served       map[string]bool
	failedInARow int
	down         bool
}

// newLane groups the trials by their tool list, which is nearly all of a prompt, so that the server's prefix cache is hit.
func newLane(s *sweep, model config.Model) *lane {
	l := &lane{sweep: s, model: model, ended: map[event.Ending]int{}, examples: map[event.Ending]string{}, served: map[string]bool{}}
	type groupID struct {
		attempts      int32
		offer, system string
	}
	places := map[groupID]int{}
	for key := range s.setup.Trials(model.Name) {
		if s.before[key].Fingerprint != "" {
			continue
		}
		id := groupID{s.before[key].Attempts, s.setup.OfferID(key), s.setup.Case(key.CaseID).System}
		if _, known := places[id]; !known {
			places[id], l.groups = len(l.groups), append(l.groups, nil)
		}
		l.groups[places[id]] = append(l.groups[places[id]], key)
		l.pending++
	}
	// Trials that failed before go last, or a few that always fail could keep the rest from ever running.
	slices.SortStableFunc(l.groups, func(a, b []event.Key) int { return int(s.before[a[0]].Attempts - s.before[b[0]].Attempts) })
	return l
}

func (l *lane) connect(ctx context.Context) (err error) {
	if l.model.Baseline != "" {
		return nil
	}
	if l.client, err = chat.NewClient(l.model); err != nil {
		return err
	}
	return l.client.Ping(ctx)
}

func (l *lane) close() {
	if l.client != nil {
		l.client.Close()
	}
}

func (l *lane) run(ctx context.Context) error {
	workers, workerCtx := errgroup.WithContext(ctx)
	if workers.SetLimit(l.model.Concurrency); l.client == nil {
		workers.SetLimit(runtime.GOMAXPROCS(0))
	}
	fingerprints := l.setup.Fingerprinter()
	stopped := func() bool { return workerCtx.Err() != nil || l.isDown() }
	for _, keys := range l.groups {
		if stopped() {
			break
		}
		shared := l.prepare(keys[0])
		for _, key := range keys {
			header := event.Header{TrialID: key.ID(), Key: key, Attempt: l.before[key].Attempts + 1, Fingerprint: fingerprints.Of(key)}
			workers.Go(func() error {
				if stopped() {
					return nil
				}
				return l.runTrial(workerCtx, shared, header)
			})
		}
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (l *lane) runTrial(ctx context.Context, shared *prefix, header event.Header) error {
	t := newTrial(l, shared, header)
	if err := t.run(ctx); err != nil {
		return err
	}
	if err := l.journal.SaveAttempt(t.Attempt); err != nil {
		return err
	}
	l.count(t.Attempt)
	l.meter.advance(l)
	return nil
}

// diagnoseOnce checks the first outcome for a broken set-up. Other trials wait for the verdict, so none is recorded under one.
func (l *lane) diagnoseOnce(ctx context.Context, tools *chat.Toolbox, reply chat.Reply, outcome error) error {
	failure, failed := errors.AsType[*chat.Failure](outcome)
	if outcome != nil && (!failed || failure.Ending != event.EndedRefused) {
		return nil
	}
	l.diagnosis.Lock()
	defer l.diagnosis.Unlock()
	if !l.diagnosis.done {
		l.diagnosis.done, l.diagnosis.err = true, l.client.Diagnose(ctx, tools, reply, outcome)
	}
	return l.diagnosis.err
}

func (l *lane) count(attempt event.Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	end := attempt.End()
	l.ended[end.Ended]++
	if end.Error != "" {
		l.examples[end.Ended] = end.Error
	}
	for _, e := range attempt.Events {
		if e.ServedModel != "" {
			l.served[e.ServedModel] = true
		}
	}
	if l.failedInARow++; attempt.Finished() {
		l.failedInARow = 0
	}
	l.down = l.down || l.failedInARow >= max(giveUpAfter, 2*l.model.Concurrency)
}

func (l *lane) markDown() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = true
}

func (l *lane) isDown() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.down
}

// conclude logs what the user should know about the lane, and returns an error if trials are left.
func (l *lane) conclude() error {
	warn := func(format string, args ...any) {
		fmt.Fprintln(l.log, termtext.Line(fmt.Sprintf("execute: warning: model %q: ", l.model.Name)+fmt.Sprintf(format, args...)))
	}
	if len(l.served) > 1 {
		warn("the replies came from several models: %s", strings.Join(slices.Sorted(maps.Keys(l.served)), ", "))
	}
	if n := l.ended[event.EndedContext]; n > 0 {
		warn("%d trials overflowed the context. Serve a larger one, and use a new run. %s", n, l.examples[event.EndedContext])
	}
	if n := l.ended[event.EndedRefused]; n > 0 {
		warn("the server refused a request of %d trials. %s", n, l.examples[event.EndedRefused])
	}
	if n := l.ended[event.EndedCutOff]; n > 0 {
		warn("%d trials were cut off at a token limit.", n)
	}
	left := l.pending
	for ending, n := range l.ended {
		if ending != event.EndedInfra {
			left -= n
		}
	}
	if left == 0 {
		return nil
	}
	return fault.Incomplete(fmt.Sprintf("model %q has %d unfinished trials. The last failure was: %s", l.model.Name, left, l.examples[event.EndedInfra]),
		"Check the server, then run the same command to resume.")
}
