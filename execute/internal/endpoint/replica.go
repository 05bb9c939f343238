package endpoint

import (
	"sync"
	"time"

	"toolcanary/execute/internal/limiter"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
)

// A replica that seems dead rests, for twice as long each time, and is then tried again.
const (
	failuresBeforeRest = 8
	firstRest          = 5 * time.Second
	longestRest        = 10 * time.Minute
)

// replica is one server of a model.
type replica struct {
	model   config.Model // with this replica's URL
	client  *llm.Client
	server  llm.Server
	limiter *limiter.Limiter

	mu           sync.Mutex
	failedInARow int
	rest         time.Duration
	restsUntil   time.Time
}

func (r *replica) resting() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Now().Before(r.restsUntil)
}

func (r *replica) answered() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failedInARow, r.rest, r.restsUntil = 0, 0, time.Time{}
}

// failed reports whether this failure is the one that shows the replica to be dead.
func (r *replica) failed(certain bool) (died bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failedInARow++; (!certain && r.failedInARow < failuresBeforeRest) || time.Now().Before(r.restsUntil) {
		return false
	}
	died = r.rest == 0
	r.rest = min(max(firstRest, 2*r.rest), longestRest)
	r.restsUntil = time.Now().Add(r.rest)
	return died
}
