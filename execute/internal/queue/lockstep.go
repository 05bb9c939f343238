package queue

import (
	"slices"
	"sync"
)

// Lockstep keeps one run's trials of a model level with those of the other runs, so that a server's drift meets them alike.
// A nil Lockstep never waits.
type Lockstep struct {
	moved        *sync.Cond
	all          []*Lockstep
	begun, total int
}

// NewLockstep returns a Lockstep for each run, given how many trials each has to do.
func NewLockstep(totals []int) []*Lockstep {
	moved, all := sync.NewCond(&sync.Mutex{}), make([]*Lockstep, len(totals))
	for i, total := range totals {
		all[i] = &Lockstep{moved: moved, all: all, total: total}
	}
	return all
}

// Step waits until no other run has begun a smaller share of its trials. The one furthest behind never waits.
func (s *Lockstep) Step() {
	if s == nil {
		return
	}
	s.moved.L.Lock()
	defer s.moved.L.Unlock()
	for slices.ContainsFunc(s.all, func(other *Lockstep) bool { return other.begun*s.total < s.begun*other.total }) {
		s.moved.Wait()
	}
	s.begun++
	s.moved.Broadcast()
}

// Leave stops a run that has ended from holding the others back.
func (s *Lockstep) Leave() {
	if s == nil {
		return
	}
	s.moved.L.Lock()
	defer s.moved.L.Unlock()
	s.begun = s.total
	s.moved.Broadcast()
}
