package execute

import (
	"context"
	"sync"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/util/fault"
)

// watcher is a model's watch, for the workers of its lane.
type watcher struct {
	sync.Mutex
	*stopping.Watch
}

// loadWatches takes up an early stop where the run's events left it. Trials that a caller picks one by one are all run.
func (s *sweep) loadWatches() error {
	if !stopping.Applies(s.setup) || s.opts.Only != nil {
		return nil
	}
	if o := s.opts; s.work.Shard.Count > 0 || len(o.Conditions)+len(o.Cases)+len(o.Tags) > 0 {
		return fault.Input(s.dir.String(), "a plan that stops early takes its results in order, so only --models can divide it",
			"Run it whole, or set stop_early: false on its attacks and remove stop.")
	}
	watches, err := stopping.Resume(s.dir, s.setup)
	s.watchers, s.work.Only = map[string]*watcher{}, stopping.Needed(watches)
	for model, watch := range watches {
		s.watchers[model] = &watcher{Watch: watch}
	}
	return err
}

// runInWaves runs what is due for one look at a time. No trial past a stop is ever started,
// so a run's trials do not depend on its concurrency, or on where it was interrupted.
func (l *lane) runInWaves(ctx context.Context, w *watcher) error {
	planned, work := l.tally.pending, l.work
	tried := func(event.Key) bool { return false }
	for reach := w.Advance(); ; {
		work.Only = func(key event.Key) bool { return reach.Due(key) && !tried(key) }
		if err := l.runQueue(ctx, work); err != nil {
			return err
		}
		last := reach
		if reach, tried = w.Advance(), last.Due; reach.Equal(last) {
			break
		}
		l.tally.expect(l.needed(reach).Count(l.model.Name))
		if l.tally.stopped() {
			break
		}
	}
	if spared := planned - l.tally.pending; spared > 0 {
		l.say("model %q: stopping early spared %d of %d trials", l.model.Name, spared, planned)
	}
	return nil
}

func (l *lane) needed(reach stopping.Reach) plan.Work {
	work := l.work
	work.Only = reach.Needs
	return work
}

// report hands an attempt that has just been recorded to the model's watch, if it has one.
func (l *lane) report(attempt event.Attempt) error {
	w := l.watchers[l.model.Name]
	if w == nil {
		return nil
	}
	scored, err := l.score(attempt)
	if err == nil {
		w.Lock()
		defer w.Unlock()
		w.Add(scored.Trial, scored.Interaction.Fate)
	}
	return err
}

// leftToDo is the lane's work, less what its results so far have spared.
func (l *lane) leftToDo() plan.Work {
	if w := l.watchers[l.model.Name]; w != nil {
		return l.needed(w.Advance())
	}
	return l.work
}
