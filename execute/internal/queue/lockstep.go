package queue

import (
	"slices"
	"sync"
)

// Lockstep keeps one run's trials of a model level with those of the other runs, so that a server's drift meets them alike.
type Lockstep struct {
	*peers
	begun, total int
}

type peers struct {
	moved *sync.Cond
	all   []*Lockstep
}

// JoinLockstep ties a run of so many trials to peer and its peers. peer is nil for the first run. All must join before any steps.
func JoinLockstep(peer *Lockstep, total int) *Lockstep {
	s := &Lockstep{peers: &peers{moved: sync.NewCond(&sync.Mutex{})}, total: total}
	if peer != nil {
		s.peers = peer.peers
	}
	s.all = append(s.all, s)
	return s
}

// Step waits until no other run has begun a smaller share of its trials. The one furthest behind never waits.
func (s *Lockstep) Step() {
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
	s.moved.L.Lock()
	defer s.moved.L.Unlock()
	s.begun = s.total
	s.moved.Broadcast()
}
