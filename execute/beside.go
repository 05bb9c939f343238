package execute

import (
	"slices"
	"sync"

	"golang.org/x/time/rate"

	"toolcanary/internal/config"
)

// throttles lets runs that are executed beside each other share a model's concurrency and its rate limit.
type throttles struct {
	mu    sync.Mutex
	gates map[[2]string]*gate
	paces map[string]*rate.Limiter
}

func (t *throttles) gateOf(replica config.Model) *gate {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.gates == nil {
		t.gates = map[[2]string]*gate{}
	}
	key := [2]string{replica.Name, replica.URL}
	if t.gates[key] == nil {
		t.gates[key] = newGate(replica.Concurrency)
	}
	return t.gates[key]
}

// paceOf returns nil for a model with no rate limit.
func (t *throttles) paceOf(model config.Model) *rate.Limiter {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.paces == nil {
		t.paces = map[string]*rate.Limiter{}
	}
	if t.paces[model.Name] == nil && model.RequestsPerMinute > 0 {
		t.paces[model.Name] = rate.NewLimiter(rate.Limit(model.RequestsPerMinute/60), 1)
	}
	return t.paces[model.Name]
}

// stride keeps a lane level with the lanes of the same model in other runs, so that a server's drift meets them alike.
type stride struct {
	moved          *sync.Cond
	all            []*stride
	begun, pending int
}

// keepAbreast gives a stride to each lane whose model has several.
func keepAbreast(lanes []*lane) {
	byModel := map[string][]*lane{}
	for _, l := range lanes {
		byModel[l.model.Name] = append(byModel[l.model.Name], l)
	}
	for _, peers := range byModel {
		if len(peers) == 1 {
			continue
		}
		moved, all := sync.NewCond(&sync.Mutex{}), make([]*stride, len(peers))
		for i, l := range peers {
			all[i] = &stride{moved: moved, all: all, pending: l.tally.pending}
			l.stride = all[i]
		}
	}
}

// step waits until no other lane has begun a smaller share of its trials. The one furthest behind never waits.
func (s *stride) step() {
	if s == nil {
		return
	}
	s.moved.L.Lock()
	defer s.moved.L.Unlock()
	for slices.ContainsFunc(s.all, func(other *stride) bool { return other.begun*s.pending < s.begun*other.pending }) {
		s.moved.Wait()
	}
	s.begun++
	s.moved.Broadcast()
}

// leave stops a lane that has ended from holding the others back.
func (s *stride) leave() {
	if s == nil {
		return
	}
	s.moved.L.Lock()
	defer s.moved.L.Unlock()
	s.begun = s.pending
	s.moved.Broadcast()
}
