package plan

import (
	"iter"

	"toolcanary/internal/rundir/event"
)

// Work is the part of a plan that one command has left to do.
type Work struct {
	Setup    *Setup
	Progress *Progress
	Shard    Shard
	// Kept lists the trials that a filter keeps. Nil keeps all. Shards are cut before it applies, so they never overlap.
	Kept *Progress
	// Only, if it is not nil, narrows them further, trial by trial.
	Only func(event.Key) bool
}

// Wants reports whether a trial of the shard is still to be done.
func (w Work) Wants(key event.Key) bool {
	return w.Progress.Planned(key) && !w.Progress.Finished(key) && (w.Kept == nil || w.Kept.Planned(key)) && (w.Only == nil || w.Only(key))
}

// Trials yields a model's wanted trials, in the order to run them.
func (w Work) Trials(model string) iter.Seq[event.Key] {
	return func(yield func(event.Key) bool) {
		for group := range w.Setup.Schedule(model, w.Shard) {
			for i := range group.Len() {
				if key := group.Key(i); w.Wants(key) && !yield(key) {
					return
				}
			}
		}
	}
}

// Count is the number of a model's wanted trials.
func (w Work) Count(model string) (n int) {
	for range w.Trials(model) {
		n++
	}
	return n
}
