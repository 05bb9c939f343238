package execute

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"toolcanary/execute/internal/agent"
	"toolcanary/execute/internal/budget"
	"toolcanary/execute/internal/endpoint"
	"toolcanary/execute/internal/progress"
	"toolcanary/execute/internal/queue"
	"toolcanary/execute/internal/replies"
	"toolcanary/execute/internal/trial"
	"toolcanary/internal/config"
	"toolcanary/internal/llm/choice"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// modelRun is the unfinished trials of one model in one run.
type modelRun struct {
	*run
	model       config.Model
	player      *trial.Player
	tally       *progress.Tally
	servedModel *replies.ServedModelGuard
	lockstep    *queue.Lockstep
	reporting   sync.Mutex // guards the model's watch while its workers run

	// connect sets one of these, or neither for a baseline.
	endpoint *endpoint.Endpoint
	agent    *agent.Agent
}

func newModelRun(r *run, model config.Model) *modelRun {
	return &modelRun{
		run: r, model: model, player: r.env.Player(model), tally: progress.NewTally(r.work.Count(model.Name), model),
		servedModel: &replies.ServedModelGuard{Dir: r.dir, Setup: r.setup, Model: model.Name},
	}
}

func (m *modelRun) connect(ctx context.Context) error {
	if m.model.Baseline != "" {
		return nil
	} else if m.model.IsAgent() {
		return m.stopAlone(m.findAgent())
	}
	checkFor := m.kept
	if m.opts.NoDoctor {
		checkFor = nil
	}
	m.endpoint = endpoint.Dial(ctx, m.endpoints, m.model, checkFor)
	m.player.Address = cmp.Or(m.model.URL, strings.Join(slices.Sorted(slices.Values(m.model.URLs)), " "))
	if m.cache != nil {
		return nil // an error waits for the first miss, so that a run that is all hits needs no server
	}
	return m.stopAlone(m.endpoint.Err())
}

// findAgent names the program before it is first started, since a plan may be someone else's.
func (m *modelRun) findAgent() (err error) {
	if m.agent, err = agent.Find(m.model, m.kept, m.dir); err != nil {
		return err
	}
	m.log.Say("model %q starts %s in %s", m.model.Name, tree.Compact(m.model.Command), m.model.Dir)
	if m.cache != nil {
		m.log.Say("warning: model %q: the cache is not used for an agent, whose requests are its own", m.model.Name)
	}
	return nil
}

func (m *modelRun) close() {
	if m.endpoint != nil {
		m.endpoint.Close()
	}
}

func (m *modelRun) slots() []*queue.Slot {
	switch {
	case m.agent != nil:
		return []*queue.Slot{{Workers: m.model.Concurrency}}
	case m.endpoint == nil || m.endpoint.Servers() == nil: // a baseline, or replies that can only come from the cache
		return []*queue.Slot{{Workers: runtime.GOMAXPROCS(0)}}
	}
	return queue.SlotsOf(m.endpoint.Servers(), m.model.Concurrency)
}

func (m *modelRun) runTrials(ctx context.Context) error {
	defer m.lockstep.Leave()
	if w := m.watches[m.model.Name]; w != nil {
		return m.runInWaves(ctx, w)
	}
	return m.runQueue(ctx, m.work)
}

func (m *modelRun) runQueue(ctx context.Context, work plan.Work) error {
	slots := m.slots()
	q := queue.New(work, m.model.Name, slots)
	defer q.Close()
	workers, ctx := errgroup.WithContext(ctx)
	for _, slot := range slots {
		for range slot.Workers {
			workers.Go(func() error { return m.runWorker(ctx, q, slot) })
		}
	}
	return workers.Wait()
}

func (m *modelRun) runWorker(ctx context.Context, q *queue.Queue, slot *queue.Slot) error {
	var seat choice.Seat
	for ctx.Err() == nil && !m.tally.Stopped() {
		header, more := q.Take(slot)
		if !more {
			break
		}
		m.lockstep.Step()
		if err := m.stopAlone(m.play(ctx, header, slot.Replica, &seat)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// play runs one trial and records it.
func (m *modelRun) play(ctx context.Context, header event.Header, replica int, seat *choice.Seat) (err error) {
	t := m.player.Begin(header)
	sequence := replies.Sequence{Journal: m.journal, Cache: m.cache, Trial: header, OnlyFirst: m.setup.BeganUnderOtherRules()}
	ask := &asker{modelRun: m, trial: t, replica: replica, seat: seat, sequence: sequence}
	if m.agent != nil {
		err = m.agent.Play(ctx, t, ask.askAttacker)
	} else {
		err = t.Play(ctx, ask.askModel, ask.askAttacker)
	}
	if err != nil {
		return err
	}
	return m.finish(t.Attempt)
}

func (m *modelRun) finish(attempt event.Attempt) error {
	if err := m.journal.SaveAttempt(attempt); err != nil {
		return err
	}
	if m.tally.Count(attempt); m.opts.Observe != nil {
		m.opts.Observe(attempt)
	}
	return m.report(attempt)
}

// stopAlone swallows an error that should stop this model and let the others go on, such as a spent quota.
// With KeepGoing that is any fault of the model.
func (m *modelRun) stopAlone(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok && (known.Status == fault.StatusIncomplete || m.opts.KeepGoing) || errors.Is(err, budget.ErrLimit) {
		m.tally.Stop(err)
		return nil
	}
	return err
}

// failure says why the model has unfinished trials. It is nil if only a limit left them so.
func (m *modelRun) failure() error {
	if m.model.IsAgent() {
		return m.tally.Failure(m.model.Name, agent.Fix+" Mend it, then run the same command to resume.")
	}
	return m.tally.Failure(m.model.Name, "Check the server, then run the same command to resume.")
}
