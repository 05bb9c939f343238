package limiter

import (
	"sync"

	"toolcanary/internal/config"
)

// Shared lets runs that are executed beside each other share a model's concurrency and its rate limit. The zero value is ready.
type Shared struct{ limiters, paces sync.Map }

// Limiter returns the one limiter of a replica.
func (s *Shared) Limiter(replica config.Model) *Limiter {
	limiter, _ := s.limiters.LoadOrStore([2]string{replica.Name, replica.URL}, New(replica.Concurrency))
	return limiter.(*Limiter)
}

// Pace returns the one pace of a model, over all its replicas. The first run that sets a rate sets it for those that follow.
func (s *Shared) Pace(model config.Model) Pace {
	if model.RequestsPerMinute > 0 {
		s.paces.LoadOrStore(model.Name, NewPace(model.RequestsPerMinute))
	}
	stored, _ := s.paces.Load(model.Name)
	pace, _ := stored.(Pace)
	return pace
}
