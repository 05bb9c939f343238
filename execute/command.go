package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// command is what all the trials of one Run share.
type command struct {
	opts      Options
	budget    *budget
	cache     *replyCache // nil unless the user asked for one
	throttles throttles

	logging  sync.Mutex
	log      io.Writer
	barShown bool // the log's last line is a progress bar, which a message must replace
}

func (c *command) say(format string, args ...any) {
	c.logging.Lock()
	defer c.logging.Unlock()
	if c.barShown {
		fmt.Fprint(c.log, "\r\x1b[K")
		c.barShown = false
	}
	fmt.Fprintln(c.log, display.Line("execute: "+fmt.Sprintf(format, args...)))
}

// run takes the limits and the cache from the first sweep.
func (c *command) run(ctx context.Context, sweeps []*sweep) error {
	var lanes []*lane
	first, pending, planned := sweeps[0], 0, 0
	for _, s := range sweeps {
		planned += s.kept.NTrials()
		for _, model := range s.kept.Models {
			if l := newLane(s, model); l.tally.pending > 0 {
				lanes, pending = append(lanes, l), pending+l.tally.pending
			}
		}
	}
	switch {
	case c.opts.Replay != "":
		return first.replay(ctx, first.dir, lanes)
	case pending == 0 && first.work.Shard.Count > 0:
		c.say("shard %s is finished", first.work.Shard)
		return nil
	case pending == 0 && first.watchers != nil:
		c.say("every trial that the questions need is finished")
		return nil
	case pending == 0:
		c.say("all %d trials are finished", planned)
		return nil
	case pending < planned && c.opts.Only == nil:
		c.say("%d of the %d trials are to be run", pending, planned)
	}

	limits, err := first.limits()
	if err != nil {
		return err
	}
	c.budget = c.opts.Account.open(limits)
	if c.cache, err = openCache(cmp.Or(c.opts.Cache, first.setup.Cache)); err != nil {
		return err
	}
	for _, s := range sweeps {
		if err := s.openServers(ctx, lanes); err != nil {
			return err
		}
	}
	keepAbreast(lanes)
	limited, cancel := c.budget.withDeadline(ctx)
	defer cancel()
	if err := c.runLanes(limited, lanes); err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) || limited.Err() == nil) {
		return err
	}
	return c.conclude(lanes, cmp.Or(context.Cause(limited), c.budget.reached()))
}

// runLanes sees that every endpoint answers before any trial, and then runs the lanes side by side, so that a slow model holds up no other.
func (c *command) runLanes(ctx context.Context, lanes []*lane) error {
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
	meter := startMeter(c, lanes)
	defer meter.stop()
	return each((*lane).run)
}

// conclude logs what the user should know, and returns an error if trials are left. limit is the one that was reached, or nil.
func (c *command) conclude(lanes []*lane, limit error) error {
	if spent := c.budget.describe(); spent != "" {
		c.say("%s", spent)
	}
	var errs []error
	left := 0
	for _, l := range lanes {
		for _, warning := range l.tally.warnings() {
			c.say("warning: model %q: %s", l.model.Name, warning)
		}
		if left += l.tally.unfinished(); l.tally.unfinished() > 0 {
			errs = append(errs, l.tally.failure(l.model))
		}
	}
	if left > 0 && limit != nil {
		errs = append(errs, fault.Incomplete(fmt.Sprintf("stopped at %v, with %d trials left", limit, left),
			limitFix))
	}
	return errors.Join(errs...)
}
