package execute

import (
	"iter"
	"sync"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
)

// worthSharing is the fewest trials for which a second slot may compute a group's prefix again.
// A tool list has as many tokens as dozens of trials add to it.
const worthSharing = 64

// seat is a place that keeps one prefix warm: a replica, or one slot of a llama-server.
// Its workers go through one group at a time.
type seat struct {
	replica int
	workers int
	batch   *batch
}

// batch is a group, and how far it has been handed out.
type batch struct {
	plan.Group
	next    int
	retries bool // it is the pass for trials that failed in an earlier Run
}

func (b *batch) left() int {
	if b == nil {
		return 0
	}
	return b.Len() - b.next
}

// queue hands a model's trials to its seats. It holds only the groups in progress.
type queue struct {
	work  plan.Work
	seats []*seat

	mu           sync.Mutex
	pull         func() (*batch, bool)
	stop         func()
	fingerprints *plan.Fingerprinter
}

func newQueue(work plan.Work, model string, seats []*seat) *queue {
	q := &queue{work: work, seats: seats, fingerprints: work.Setup.Fingerprinter()}
	q.pull, q.stop = iter.Pull(func(yield func(*batch) bool) {
		// Trials that failed before go last, or a few that always fail could keep the rest from ever running.
		for _, retries := range []bool{false, true} {
			for group := range work.Setup.Schedule(model, work.Shard) {
				if !yield(&batch{Group: group, retries: retries}) {
					return
				}
			}
		}
	})
	return q
}

// take returns the seat's next trial, and false when there is none for it.
func (q *queue) take(s *seat) (event.Header, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		for s.batch.left() > 0 {
			key := s.batch.Key(s.batch.next)
			s.batch.next++
			if attempts := q.work.Progress.Attempts(key); q.work.Wants(key) && s.batch.retries == (attempts > 0) {
				return event.Header{TrialID: key.ID(), Key: key, Attempt: attempts + 1, Fingerprint: q.fingerprints.Of(key)}, true
			}
		}
		var more bool
		if s.batch, more = q.pull(); !more {
			if s.batch = q.worthJoining(s); s.batch == nil {
				return event.Header{}, false
			}
		}
	}
}

// worthJoining finds the longest batch on the seat's own replica. A prefix is never spread over replicas.
func (q *queue) worthJoining(idle *seat) (longest *batch) {
	for _, other := range q.seats {
		if other.replica == idle.replica && other.batch.left() >= max(worthSharing, longest.left()) {
			longest = other.batch
		}
	}
	return longest
}
