package execute

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// maxFreeRetries bounds the retries of one request that lowering the concurrency pays for.
const maxFreeRetries = 20

// endpoint is a served model: its replicas, and how requests are spread and retried over them.
type endpoint struct {
	sweep    *sweep
	model    config.Model
	replicas []*replica
	pace     *rate.Limiter // nil without a rate limit

	unexamined bool // doctor leaves it alone
	checking   sync.Once
	unusable   error
}

// dial finds the replicas that answer. If none does, the endpoint is unusable.
func dial(ctx context.Context, s *sweep, model config.Model) *endpoint {
	e := &endpoint{sweep: s, model: model, pace: s.throttles.paceOf(model)}
	models := model.Replicas()
	replicas, errs := make([]*replica, len(models)), make([]error, len(models))
	var dialling sync.WaitGroup
	for i, m := range models {
		dialling.Go(func() { replicas[i], errs[i] = dialReplica(ctx, m, s.throttles.gateOf(m)) })
	}
	dialling.Wait()
	if e.replicas = slices.DeleteFunc(replicas, func(r *replica) bool { return r == nil }); len(e.replicas) == 0 {
		e.unusable = cmp.Or(ctx.Err(), errs[0])
		return e
	}
	for _, err := range errs {
		if err != nil {
			problem, _, _ := strings.Cut(err.Error(), "\n")
			s.say("warning: %s, so the other replicas take its work", problem)
		}
	}
	return e
}

func (e *endpoint) close() {
	for _, r := range e.replicas {
		r.client.Close()
	}
}

func dialReplica(ctx context.Context, model config.Model, gate *gate) (*replica, error) {
	client, err := llm.NewClient(model)
	if err != nil {
		return nil, err
	}
	server, err := client.Identify(ctx)
	if err != nil {
		client.Close()
		return nil, err
	}
	return &replica{model: model, client: client, server: server, gate: gate}, nil
}

// request asks the replica at home, and another if that one is dead. A *chat.Failure ends only this trial.
func (e *endpoint) request(ctx context.Context, home int, conversation *llm.Conversation) (llm.Response, error) {
	if err := e.check(ctx); err != nil {
		return llm.Response{}, err
	}
	retries, free, moves := 0, 0, 0
	for at := home; ; {
		at = e.firstAwake(at)
		response, crowded, err := e.try(ctx, e.replicas[at], conversation)
		if fault.ExitStatus(err) == fault.StatusBadInput && moves < len(e.replicas)-1 && e.replicas[at].resting() {
			moves, at = moves+1, at+1 // a proxy whose backend is gone says 404; if every replica says so, the run stops
			continue
		}
		failure, failed := errors.AsType[*llm.Failure](err)
		if !failed || failure.Ending != event.EndedInfra {
			return response, err
		}
		outOfRetries := retries >= *e.model.Retries
		switch {
		case crowded && free < maxFreeRetries:
			free++
			err = llm.Sleep(ctx, llm.Backoff(min(free-1, 2)))
		case moves < len(e.replicas)-1 && (outOfRetries || e.replicas[at].resting()):
			// Each replica gets one chance that costs no retry.
			moves, at, err = moves+1, at+1, nil
		case outOfRetries:
			return response, err
		default:
			err = llm.Sleep(ctx, max(failure.RetryAfter, llm.Backoff(retries)))
			retries++
		}
		if err != nil {
			return llm.Response{}, err
		}
	}
}

// firstAwake keeps a dead replica's prefixes together, on the next one that is alive.
func (e *endpoint) firstAwake(from int) int {
	for i := range e.replicas {
		if at := (from + i) % len(e.replicas); !e.replicas[at].resting() {
			return at
		}
	}
	return from % len(e.replicas)
}

// try makes one attempt. crowded says that the server turned it away for having too many at once.
func (e *endpoint) try(ctx context.Context, r *replica, conversation *llm.Conversation) (response llm.Response, crowded bool, err error) {
	era, err := r.gate.enter(ctx)
	if err != nil {
		return response, false, err
	}
	if e.pace != nil && e.sweep.budget.reached() == nil {
		err = llm.Sleep(ctx, e.pace.Reserve().Delay())
	}
	if err == nil {
		err = e.sweep.budget.spend()
	}
	if err == nil {
		response, err = r.client.Try(ctx, conversation)
	}
	failure, failed := errors.AsType[*llm.Failure](err)
	if failed && failure.Overloaded {
		return response, r.gate.leaveOverloaded(era, failure.RetryAfter), cmp.Or(ctx.Err(), err)
	}
	r.gate.leave(err == nil)
	switch {
	case err == nil:
		r.answered()
		response.Server = r.server.Release()
		e.sweep.budget.charge(e.model.Price, conversation, response)
	case ctx.Err() != nil:
		err = ctx.Err()
	case failed && failure.Ending == event.EndedInfra:
		e.noteFailure(r, failure.Unreachable, failure.Message)
	case fault.ExitStatus(err) == fault.StatusBadInput:
		problem, _, _ := strings.Cut(err.Error(), "\n")
		e.noteFailure(r, true, problem)
	}
	if failed && (failure.TimedOut || failure.Ending == event.EndedCutOff || failure.Ending == event.EndedFormatFailure) {
		e.sweep.budget.charge(e.model.Price, conversation, llm.Response{}) // the model ran, so it is billed
	}
	return response, false, err
}

func (e *endpoint) noteFailure(r *replica, certain bool, message string) {
	if r.failed(certain) && len(e.replicas) > 1 {
		e.sweep.say("warning: model %q: %s is failing (%s), so the other replicas take its work", e.model.Name, r.model.URL, message)
	}
}
