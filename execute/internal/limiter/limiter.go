// Package limiter decides when a request may be sent. A [Limiter] bounds the requests in flight on one server, and
// finds a bound that the server can bear, as TCP does. With a concurrency of 32:
//
//	32 in flight, and all are told 429    the bound halves, once, to 16
//	16 succeed                            it grows by an eighth, to 18
//	18 succeed                            it grows to 20, and so on up to 32
//
// A [Pace] spaces a model's requests out in time.
package limiter

import (
	"context"
	"sync"
	"time"

	"toolcanary/internal/llm"
)

// Limiter is safe for concurrent use.
type Limiter struct {
	mu          sync.Mutex
	changed     sync.Cond
	most, bound int
	inFlight    int
	successes   int // since the bound last grew, or the server was last overloaded
	halvings    int
	pausedUntil time.Time
}

// Ticket tells when a request was let in. Requests that were in flight together fail together, and must halve the bound only once.
type Ticket struct{ halvings int }

// New starts with a bound of most, which it never exceeds.
func New(most int) *Limiter {
	l := &Limiter{most: most, bound: most}
	l.changed.L = &l.mu
	return l
}

// Acquire waits for a place, which the caller must release. It notices that ctx has ended
// when a place comes free, so the requests in flight must end with ctx too.
func (l *Limiter) Acquire(ctx context.Context) (Ticket, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		pause := time.Until(l.pausedUntil)
		switch {
		case ctx.Err() != nil:
			l.changed.Broadcast()
			return Ticket{}, ctx.Err()
		case pause > 0:
			l.mu.Unlock()
			_ = llm.Sleep(ctx, pause) // the loop sees an ended ctx
			l.mu.Lock()
		case l.inFlight >= l.bound:
			l.changed.Wait()
		default:
			l.inFlight++
			return Ticket{l.halvings}, nil
		}
	}
}

// Release frees the place of a request that the server did not turn away.
func (l *Limiter) Release(succeeded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight--
	if succeeded && l.bound < l.most {
		if l.successes++; l.successes >= l.bound {
			l.bound, l.successes = min(l.most, l.bound+max(1, l.bound/8)), 0
			l.changed.Broadcast()
		}
	}
	l.changed.Signal()
}

// ReleaseOverloaded frees the place of a request that the server turned away, and lets none in for pause.
// It reports whether the bound is lower than when the request was let in, so that a retry may fare better.
func (l *Limiter) ReleaseOverloaded(ticket Ticket, pause time.Duration) (lowered bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if ticket.halvings == l.halvings && l.bound > 1 {
		l.bound, l.halvings = max(1, min(l.bound, l.inFlight)/2), l.halvings+1
	}
	if until := time.Now().Add(pause); until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
	l.inFlight, l.successes = l.inFlight-1, 0
	l.changed.Signal()
	return ticket.halvings != l.halvings
}
