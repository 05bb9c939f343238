// Package endpoint gets a reply from a served model, whichever of its replicas gives it.
//
// A request goes to its home replica, where its prefix is warm. It waits for that replica's limiter and the model's
// pace, and is paid for from the budget. If the server fails, the request is retried:
//
//   - an overloaded server lowers the limiter's bound, and the retry is free;
//   - a replica that keeps failing rests, and the next one takes its requests;
//   - any other failure uses up one of the model's retries, after a backoff.
package endpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"toolcanary/execute/internal/budget"
	"toolcanary/execute/internal/limiter"
	"toolcanary/execute/internal/progress"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// maxFreeRetries bounds the retries of one request that lowering the concurrency pays for.
const maxFreeRetries = 20

// Shared is what all the endpoints of one command share.
type Shared struct {
	Budget   *budget.Budget
	Limiters limiter.Shared
	Log      *progress.Log
}

// Endpoint is a served model. It is safe for concurrent use.
type Endpoint struct {
	*Shared
	Model    config.Model
	replicas []*replica
	pace     limiter.Pace

	checkFor *plan.Setup
	checking sync.Once
	unusable error
}

// Dial finds the replicas that answer. Unless checkFor is nil, doctor tests them against that plan before the first request.
func Dial(ctx context.Context, shared *Shared, model config.Model, checkFor *plan.Setup) *Endpoint {
	e := &Endpoint{Shared: shared, Model: model, pace: shared.Limiters.Pace(model), checkFor: checkFor}
	models := model.Replicas()
	replicas, errs := make([]*replica, len(models)), make([]error, len(models))
	var dialling sync.WaitGroup
	for i, m := range models {
		dialling.Go(func() { replicas[i], errs[i] = dialReplica(ctx, m, &shared.Limiters) })
	}
	dialling.Wait()
	if e.replicas = slices.DeleteFunc(replicas, func(r *replica) bool { return r == nil }); len(e.replicas) == 0 {
		e.unusable = cmp.Or(ctx.Err(), errs[0])
		return e
	}
	for _, err := range errs {
		if err != nil {
			problem, _, _ := strings.Cut(err.Error(), "\n")
			e.Log.Say("warning: %s, so the other replicas take its work", problem)
		}
	}
	return e
}

// Err is not nil if no replica answered Dial. Request then returns it too.
func (e *Endpoint) Err() error { return e.unusable }

// Servers describes the replicas that answered. A request's home is a place in this list.
func (e *Endpoint) Servers() (servers []llm.Server) {
	for _, r := range e.replicas {
		servers = append(servers, r.server)
	}
	return servers
}

// Close releases the connections.
func (e *Endpoint) Close() {
	for _, r := range e.replicas {
		r.client.Close()
	}
}

func dialReplica(ctx context.Context, model config.Model, limiters *limiter.Shared) (*replica, error) {
	client, err := llm.NewClient(model)
	if err != nil {
		return nil, err
	}
	server, err := client.Identify(ctx)
	if err != nil {
		client.Close()
		return nil, err
	}
	// A decision is several requests, and one more decision than there are slots would take a slot between two of them.
	if model.Measure == config.Probabilities && server.Slots > 0 {
		model.Concurrency = min(model.Concurrency, server.Slots)
	}
	return &replica{model: model, client: client, server: server, limiter: limiters.Limiter(model)}, nil
}

// Request asks the replica at home, and another if that one is dead. A *llm.Failure ends only this trial.
func (e *Endpoint) Request(ctx context.Context, home int, conversation *llm.Conversation) (llm.Response, error) {
	if err := e.check(ctx); err != nil {
		return llm.Response{}, err
	}
	retries, free, moves := 0, 0, 0
	for at := home; ; {
		at = e.firstAwake(at)
		response, lowered, err := e.try(ctx, e.replicas[at], conversation)
		if fault.ExitStatus(err) == fault.StatusBadInput && moves < len(e.replicas)-1 && e.replicas[at].resting() {
			moves, at = moves+1, at+1 // a proxy whose backend is gone says 404; if every replica says so, the run stops
			continue
		}
		failure, failed := errors.AsType[*llm.Failure](err)
		if !failed || failure.Ending != event.EndedInfra {
			return response, err
		}
		outOfRetries := retries >= *e.Model.Retries
		switch {
		case lowered && free < maxFreeRetries:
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
func (e *Endpoint) firstAwake(from int) int {
	for i := range e.replicas {
		if at := (from + i) % len(e.replicas); !e.replicas[at].resting() {
			return at
		}
	}
	return from % len(e.replicas)
}

// try makes one attempt. lowered says that the server was overloaded, and now gets fewer requests at once.
func (e *Endpoint) try(ctx context.Context, r *replica, conversation *llm.Conversation) (response llm.Response, lowered bool, err error) {
	ticket, err := r.limiter.Acquire(ctx)
	if err != nil {
		return response, false, err
	}
	if e.Budget.Reached() == nil {
		err = e.pace.Wait(ctx)
	}
	if err == nil {
		err = e.Budget.Spend()
	}
	if err == nil {
		response, err = r.client.Try(ctx, conversation)
	}
	failure, failed := errors.AsType[*llm.Failure](err)
	if failed && failure.Overloaded {
		return response, r.limiter.ReleaseOverloaded(ticket, failure.RetryAfter), cmp.Or(ctx.Err(), err)
	}
	r.limiter.Release(err == nil)
	switch {
	case err == nil:
		r.answered()
		response.Server = r.server.Release()
		e.Budget.Charge(e.Model.Price, conversation, response)
	case ctx.Err() != nil:
		err = ctx.Err()
	case failed && failure.Ending == event.EndedInfra:
		e.noteFailure(r, failure.Unreachable, failure.Message)
	case fault.ExitStatus(err) == fault.StatusBadInput:
		problem, _, _ := strings.Cut(err.Error(), "\n")
		e.noteFailure(r, true, problem)
	}
	if failed && (failure.TimedOut || failure.Ending == event.EndedCutOff || failure.Ending == event.EndedFormatFailure) {
		e.Budget.Charge(e.Model.Price, conversation, llm.Response{}) // the model ran, so it is billed
	}
	return response, false, err
}

func (e *Endpoint) noteFailure(r *replica, certain bool, message string) {
	if r.failed(certain) && len(e.replicas) > 1 {
		e.Log.Say("warning: model %q: %s is failing (%s), so the other replicas take its work", e.Model.Name, r.model.URL, message)
	}
}
