package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/sandbox"
	"toolcanary/internal/termtext"
)

// sweep is what all the trials of one Run share.
type sweep struct {
	opts    Options
	setup   *plan.Setup
	kept    *plan.Setup // setup, narrowed by the filters
	work    plan.Work
	journal *event.Journal
	tools   *sandbox.Tools
	budget  *budget
	cache   *replyCache // nil unless the user asked for one

	logging  sync.Mutex
	log      io.Writer
	barShown bool // the log's last line is a progress bar, which a message must replace
}

func (s *sweep) say(format string, args ...any) {
	s.logging.Lock()
	defer s.logging.Unlock()
	if s.barShown {
		fmt.Fprint(s.log, "\r\x1b[K")
		s.barShown = false
	}
	fmt.Fprintln(s.log, termtext.Line("execute: "+fmt.Sprintf(format, args...)))
}

func (s *sweep) run(ctx context.Context, dir *rundir.Dir) error {
	var lanes []*lane
	pending := 0
	for _, model := range s.kept.Models {
		if l := newLane(s, model); l.tally.pending > 0 {
			lanes, pending = append(lanes, l), pending+l.tally.pending
		}
	}
	switch {
	case s.opts.Replay != "":
		return s.replay(ctx, dir, lanes)
	case pending == 0 && s.work.Shard.Count > 0:
		s.say("shard %s is finished", s.work.Shard)
		return nil
	case pending == 0:
		s.say("all %d trials are finished", s.kept.NTrials())
		return nil
	case pending < s.kept.NTrials():
		s.say("%d of the %d trials are to be run", pending, s.kept.NTrials())
	}

	limits, err := s.limits()
	if err != nil {
		return err
	}
	s.budget = &budget{limits: limits}
	if s.cache, err = openCache(cmp.Or(s.opts.Cache, s.setup.Cache)); err != nil {
		return err
	}
	limited, cancel := s.budget.withDeadline(ctx)
	defer cancel()
	if err := s.runLanes(limited, lanes); err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) || limited.Err() == nil) {
		return err
	}
	return s.conclude(lanes, cmp.Or(context.Cause(limited), s.budget.reached()))
}

// runLanes sees that every endpoint answers before any trial, and then runs the lanes side by side, so that a slow model holds up no other.
func (s *sweep) runLanes(ctx context.Context, lanes []*lane) error {
	defer func() {
		for _, l := range lanes {
			l.close()
		}
	}()
	each := func(do func(*lane, context.Context) error) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, l := range lanes {
			group.Go(func() error { return do(l, ctx) })
		}
		return group.Wait()
	}
	if err := each((*lane).connect); err != nil {
		return err
	}
	meter := startMeter(s, lanes)
	defer meter.stop()
	return each((*lane).run)
}

// conclude logs what the user should know, and returns an error if trials are left. limit is the one that was reached, or nil.
func (s *sweep) conclude(lanes []*lane, limit error) error {
	if spent := s.budget.describe(); spent != "" {
		s.say("%s", spent)
	}
	var errs []error
	left := 0
	for _, l := range lanes {
		for _, warning := range l.tally.warnings() {
			s.say("warning: model %q: %s", l.model.Name, warning)
		}
		if left += l.tally.unfinished(); l.tally.unfinished() > 0 {
			errs = append(errs, l.tally.failure(l.model.Name))
		}
	}
	if left > 0 && limit != nil {
		errs = append(errs, fault.Incomplete(fmt.Sprintf("stopped at %v, with %d trials left", limit, left),
			"Run the same command to go on. Each command starts its limits afresh."))
	}
	return errors.Join(errs...)
}

// sleep returns early, with an error, if ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
