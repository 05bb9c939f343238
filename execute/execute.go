// Package execute is the second stage: it puts each planned trial to its model
// and records what happens as events. It scores nothing.
package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/event"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/sandbox"
)

// Options say which run to execute.
type Options struct {
	// Dir is a run directory that generate has prepared.
	Dir string
	// Log receives progress and warnings. Nil discards them.
	Log io.Writer
}

// Run executes the trials that are not finished yet. It returns an error if any is left.
func Run(ctx context.Context, opts Options) error {
	dir, err := rundir.Open(opts.Dir)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	setup, err := plan.Load(dir)
	if err != nil {
		return err
	}
	journal, err := event.OpenJournal(dir)
	if err != nil {
		return err
	}
	s := &sweep{setup: setup, journal: journal, tools: sandbox.NewTools(setup.Pool, setup.Suite), log: cmp.Or(opts.Log, io.Discard)}
	return cmp.Or(s.run(ctx, dir), journal.Close())
}

// sweep is what all the trials of one Run share.
type sweep struct {
	setup   *plan.Setup
	journal *event.Journal
	tools   *sandbox.Tools
	log     io.Writer
	before  map[event.Key]event.Progress
	meter   *meter
}

func (s *sweep) run(ctx context.Context, dir *rundir.Dir) (err error) {
	if s.before, err = event.ReadProgress(dir); err != nil {
		return err
	}
	if err := s.setup.CheckFinished(dir.String(), s.before); err != nil {
		return err
	}
	var lanes []*lane
	pending := 0
	for _, model := range s.setup.Models {
		l := newLane(s, model)
		if l.pending == 0 {
			continue
		}
		defer l.close()
		if err := l.connect(ctx); err != nil {
			return err
		}
		lanes, pending = append(lanes, l), pending+l.pending
	}
	if pending == 0 {
		fmt.Fprintf(s.log, "execute: all %d trials are finished\n", s.setup.NTrials())
		return nil
	}

	s.meter = startMeter(s.log, lanes, s.setup.NTrials()-pending)
	group, groupCtx := errgroup.WithContext(ctx)
	for _, l := range lanes {
		group.Go(func() error { return l.run(groupCtx) })
	}
	err = group.Wait()
	s.meter.stop()
	if err != nil {
		return err
	}
	for _, l := range lanes {
		err = errors.Join(err, l.conclude())
	}
	return err
}
