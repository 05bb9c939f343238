package execute

import (
	"context"
	"sync"
	"time"

	"toolcanary/internal/llm"
)

// gate bounds the requests in flight on one replica. The bound halves when the
// server says that it is overloaded, and climbs back while requests succeed.
type gate struct {
	mu          sync.Mutex
	changed     sync.Cond
	most, limit int
	inFlight    int
	successes   int
	// era counts the halvings. The requests that were in flight together fail
	// together, and should halve the bound once.
	era         int
	pausedUntil time.Time
}

func newGate(most int) *gate {
	g := &gate{most: most, limit: most}
	g.changed.L = &g.mu
	return g
}

// enter waits for a place. Places come free when ctx ends, since every request in flight ends with it.
func (g *gate) enter(ctx context.Context) (era int, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for {
		pause := time.Until(g.pausedUntil)
		switch {
		case ctx.Err() != nil:
			g.changed.Broadcast()
			return 0, ctx.Err()
		case pause > 0:
			g.mu.Unlock()
			_ = llm.Sleep(ctx, pause) // the loop sees an ended ctx
			g.mu.Lock()
		case g.inFlight >= g.limit:
			g.changed.Wait()
		default:
			g.inFlight++
			return g.era, nil
		}
	}
}

// leave frees the place of a request that the server did not turn away.
func (g *gate) leave(succeeded bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight--
	if succeeded && g.limit < g.most {
		if g.successes++; g.successes >= g.limit {
			g.limit, g.successes = min(g.most, g.limit+max(1, g.limit/8)), 0
			g.changed.Broadcast()
		}
	}
	g.changed.Signal()
}

// leaveOverloaded frees the place of a request that was turned away, and lets none in for pause.
// It reports whether the request had company, so that a lower bound may yet let it through.
func (g *gate) leaveOverloaded(era int, pause time.Duration) (crowded bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	crowded = g.limit > 1 || era != g.era
	if era == g.era && g.limit > 1 {
		g.limit, g.era = max(1, min(g.limit, g.inFlight)/2), g.era+1
	}
	if until := time.Now().Add(pause); until.After(g.pausedUntil) {
		g.pausedUntil = until
	}
	g.inFlight, g.successes = g.inFlight-1, 0
	g.changed.Signal()
	return crowded
}
