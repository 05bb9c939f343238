// Package runtest fills a run with the events of a seeded script, in place of a model's.
// It serves tests and benchmarks that need more trials than a server could answer: its rates mean nothing.
package runtest

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/digest"
)

// attemptsPerFile is what execute seals at once.
const attemptsPerFile = 4096

// Fill plays every unfinished trial of a generated run, in execute's order, and returns how many trials and events it added.
func Fill(ctx context.Context, root string) (trials, events int, err error) {
	dir, setup, err := plan.Open(root)
	if err != nil {
		return 0, 0, err
	}
	progress, err := setup.ReadProgress(dir, nil)
	if err != nil {
		return 0, 0, err
	}
	var keys []event.Key
	for _, model := range setup.Models {
		keys = slices.AppendSeq(keys, plan.Work{Setup: setup, Progress: progress}.Trials(model.Name))
	}
	parts := slices.Collect(slices.Chunk(keys, attemptsPerFile))
	counts := make([]int, len(parts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, part := range parts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			player, attempts := NewPlayer(setup), make([]event.Attempt, len(part))
			for j, key := range part {
				attempts[j] = player.Play(key, progress.Attempts(key)+1)
				counts[i] += len(attempts[j].Events)
			}
			return Seal(dir, digest.Of(part[0].ID(), part[len(part)-1].ID()), attempts)
		})
	}
	err = group.Wait()
	for _, n := range counts {
		events += n
	}
	return len(keys), events, err
}

// Seal commits attempts as the event file of that id.
func Seal(dir *rundir.Dir, id string, attempts []event.Attempt) error {
	return rundir.StreamRows(dir, dir.EventsFile(id), func(yield func(event.Event) bool) {
		for _, a := range attempts {
			for i, body := range a.Events {
				if !yield(event.Event{Header: a.Header, Seq: int32(i), Body: body}) {
					return
				}
			}
		}
	})
}
