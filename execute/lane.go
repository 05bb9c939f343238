package execute

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// lane runs the unfinished trials of one model.
type lane struct {
	*sweep
	model    config.Model
	endpoint *endpoint // nil unless the model is served, and in a replay
	agent    *agent    // nil unless it is a command, and in a replay
	prefixes prefixes
	tally    *tally
	served   *servedGuard
	stride   *stride // nil unless another run has the same model
}

func newLane(s *sweep, model config.Model) *lane {
	return &lane{
		sweep: s, model: model, prefixes: prefixes{setup: s.setup, model: model}, tally: newTally(s.work.Count(model.Name), model),
		served: &servedGuard{dir: s.dir, setup: s.setup, model: model.Name},
	}
}

func (l *lane) connect(ctx context.Context) error {
	if l.model.Baseline != "" {
		return nil
	} else if l.model.IsAgent() {
		return l.stopOnly(l.connectAgent())
	}
	// With a cache the error waits for the first miss, so that a run that is all hits needs no server.
	if l.endpoint = dial(ctx, l.sweep, l.model); l.cache != nil {
		return nil
	}
	return l.stopOnly(l.endpoint.unusable)
}

func (l *lane) close() {
	if l.endpoint != nil {
		l.endpoint.close()
	}
}

// seats gives each replica one seat, but a llama-server one for each slot, since every slot has its own cache.
func (l *lane) seats() (seats []*seat) {
	if l.agent != nil {
		return []*seat{{workers: l.model.Concurrency}}
	} else if l.endpoint == nil || len(l.endpoint.replicas) == 0 {
		return []*seat{{workers: runtime.GOMAXPROCS(0)}}
	}
	for i, r := range l.endpoint.replicas {
		if r.server.Kind != llm.LlamaCPP || r.server.Slots == 0 {
			seats = append(seats, &seat{replica: i, workers: l.model.Concurrency})
			continue
		}
		// More requests than slots would only queue, and evict one another's prefixes.
		for range min(r.server.Slots, l.model.Concurrency) {
			seats = append(seats, &seat{replica: i, workers: 1})
		}
	}
	return seats
}

func (l *lane) run(ctx context.Context) error {
	defer l.stride.leave()
	if w := l.watchers[l.model.Name]; w != nil {
		return l.runInWaves(ctx, w)
	}
	return l.runQueue(ctx, l.work)
}

func (l *lane) runQueue(ctx context.Context, work plan.Work) error {
	q := newQueue(work, l.model.Name, l.seats())
	defer q.stop()
	workers, ctx := errgroup.WithContext(ctx)
	for _, s := range q.seats {
		for range s.workers {
			workers.Go(func() error { return l.serve(ctx, q, s) })
		}
	}
	return workers.Wait()
}

func (l *lane) serve(ctx context.Context, q *queue, s *seat) error {
	for ctx.Err() == nil && !l.tally.stopped() {
		header, more := q.take(s)
		if !more {
			break
		}
		l.stride.step()
		t := newTrial(l, header)
		err := l.play(ctx, t, s)
		if err == nil {
			err = l.finish(t.Attempt)
		}
		if err = l.stopOnly(err); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *lane) play(ctx context.Context, t *trial, s *seat) error {
	if l.agent != nil {
		return t.runAgent(ctx)
	}
	return t.run(ctx, func(ctx context.Context, conversation *llm.Conversation) (turn, error) {
		return t.askLive(ctx, s.replica, conversation)
	})
}

func (l *lane) finish(attempt event.Attempt) error {
	if err := l.journal.SaveAttempt(attempt); err != nil {
		return err
	}
	if l.tally.count(attempt); l.opts.Observe != nil {
		l.opts.Observe(attempt)
	}
	return l.report(attempt)
}

// stopOnly swallows an error that should stop this lane and let the others go on, such as a spent quota.
// With KeepGoing that is any fault of its model.
func (l *lane) stopOnly(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok && (known.Status == fault.StatusIncomplete || l.opts.KeepGoing) || errors.Is(err, errLimit) {
		l.tally.stop(err)
		return nil
	}
	return err
}
