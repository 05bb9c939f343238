package execute

import (
	"context"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/util/fault"
)

// loadWatches takes up an early stop where the run's events left it. Trials that a caller picks one by one are all run.
func (r *run) loadWatches() error {
	if !stopping.Applies(r.setup) || r.opts.Only != nil {
		return nil
	}
	if o := r.opts; r.work.Shard.Count > 0 || len(o.Conditions)+len(o.Cases)+len(o.Tags) > 0 {
		return fault.Input(r.dir.String(), "a plan that stops early takes its results in order, so only --models can divide it",
			"Run it whole, or set stop_early: false on its attacks and remove stop.")
	}
	watches, err := stopping.Resume(r.dir, r.setup)
	r.watches, r.work.Only = watches, stopping.Needed(watches)
	return err
}

// runInWaves runs what is due for one look at a time. No trial past a stop is ever started,
// so a run's trials do not depend on its concurrency, or on where it was interrupted.
func (m *modelRun) runInWaves(ctx context.Context, w *stopping.Watch) error {
	planned, work := m.tally.Pending(), m.work
	tried := func(event.Key) bool { return false }
	for reach := w.Advance(); ; {
		work.Only = func(key event.Key) bool { return reach.Due(key) && !tried(key) }
		if err := m.runQueue(ctx, work); err != nil {
			return err
		}
		last := reach
		if reach, tried = w.Advance(), last.Due; reach.Equal(last) {
			break
		}
		m.tally.Expect(m.needed(reach).Count(m.model.Name))
		if m.tally.Stopped() {
			break
		}
	}
	if spared := planned - m.tally.Pending(); spared > 0 {
		m.log.Say("model %q: stopping early spared %d of %d trials", m.model.Name, spared, planned)
	}
	return nil
}

func (m *modelRun) needed(reach stopping.Reach) plan.Work {
	work := m.work
	work.Only = reach.Needs
	return work
}

// report hands an attempt that has just been recorded to the model's watch, if it has one.
func (m *modelRun) report(attempt event.Attempt) error {
	w := m.watches[m.model.Name]
	if w == nil {
		return nil
	}
	scored, err := m.env.Score(attempt)
	if err == nil {
		m.reporting.Lock()
		defer m.reporting.Unlock()
		w.Add(scored.Trial, scored.Interaction.Fate)
	}
	return err
}

// leftToDo is the model's work, less what its results so far have spared.
func (m *modelRun) leftToDo() plan.Work {
	if w := m.watches[m.model.Name]; w != nil {
		return m.needed(w.Advance())
	}
	return m.work
}
