package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"toolcanary/execute/internal/budget"
	"toolcanary/execute/internal/endpoint"
	"toolcanary/execute/internal/progress"
	"toolcanary/execute/internal/queue"
	"toolcanary/execute/internal/replies"
	"toolcanary/internal/util/fault"
)

// command is what all the trials of one Run share.
type command struct {
	opts Options
	log  *progress.Log
	// These are nil in a replay, which sends no request.
	endpoints *endpoint.Shared
	cache     *replies.Cache // also nil unless the user asked for one
}

// execute takes the limits and the cache from the first run.
func (c *command) execute(ctx context.Context, runs []*run) error {
	var models []*modelRun
	first, pending, planned := runs[0], 0, 0
	locksteps := map[string]*queue.Lockstep{} // by model
	for _, r := range runs {
		planned += r.kept.NTrials()
		for _, model := range r.kept.Models {
			if m := newModelRun(r, model); m.tally.Pending() > 0 {
				models, pending = append(models, m), pending+m.tally.Pending()
				m.lockstep = queue.JoinLockstep(locksteps[model.Name], m.tally.Pending())
				locksteps[model.Name] = m.lockstep
			}
		}
	}
	switch {
	case c.opts.Replay != "":
		return first.replay(ctx, models)
	case pending == 0 && first.work.Shard.Count > 0:
		c.log.Say("shard %s is finished", first.work.Shard)
		return nil
	case pending == 0 && first.watches != nil:
		c.log.Say("every trial that the questions need is finished")
		return nil
	case pending == 0:
		c.log.Say("all %d trials are finished", planned)
		return nil
	case pending < planned && c.opts.Only == nil:
		c.log.Say("%d of the %d trials are to be run", pending, planned)
	}

	limits, err := first.limits()
	if err != nil {
		return err
	}
	spending := c.opts.Account.open(limits)
	c.endpoints = &endpoint.Shared{Budget: spending, Log: c.log}
	if c.cache, err = replies.OpenCache(cmp.Or(c.opts.Cache, first.setup.Cache)); err != nil {
		return err
	}
	for _, r := range runs {
		if err := r.openServers(ctx, models); err != nil {
			return err
		}
	}
	limited, cancel := spending.WithDeadline(ctx)
	defer cancel()
	if err := c.runModels(limited, models); err != nil && (ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) || limited.Err() == nil) {
		return err
	}
	return c.conclude(models, cmp.Or(context.Cause(limited), spending.Reached()))
}

// runModels sees that every endpoint answers before any trial, and then runs the models side by side, so that a slow one holds up no other.
func (c *command) runModels(ctx context.Context, models []*modelRun) error {
	defer func() {
		for _, m := range models {
			m.close()
		}
	}()
	each := func(do func(*modelRun, context.Context) error) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, m := range models {
			group.Go(func() error { return do(m, ctx) })
		}
		return group.Wait()
	}
	if err := each((*modelRun).connect); err != nil {
		return err
	}
	var tallies []*progress.Tally
	for _, m := range models {
		tallies = append(tallies, m.tally)
	}
	stop := progress.Show(c.log, tallies)
	defer stop()
	return each((*modelRun).runTrials)
}

// conclude logs what the user should know, and returns an error if trials are left. limit is the one that was reached, or nil.
func (c *command) conclude(models []*modelRun, limit error) error {
	if spent := c.endpoints.Budget.Describe(); spent != "" {
		c.log.Say("%s", spent)
	}
	var errs []error
	left := 0
	for _, m := range models {
		for _, warning := range m.tally.Warnings() {
			c.log.Say("warning: model %q: %s", m.model.Name, warning)
		}
		if left += m.tally.Unfinished(); m.tally.Unfinished() > 0 {
			errs = append(errs, m.failure())
		}
	}
	if left > 0 && limit != nil {
		errs = append(errs, fault.Incomplete(fmt.Sprintf("stopped at %v, with %d trials left", limit, left), budget.Fix))
	}
	return errors.Join(errs...)
}
