// Package queue hands out a model's trials in the order that keeps its servers' prompt caches warm.
//
// Trials that share a prefix (the tools and the system prompt) form a group. Each [Slot] takes a whole group and works
// through it, so the server computes that prefix once. When no group is left, an idle slot helps with the longest
// one on its own replica, if enough of it remains to pay for computing the prefix again.
package queue

import (
	"iter"
	"sync"

	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
)

// worthSharing is the fewest trials for which a second slot may compute a group's prefix again.
// A tool list has as many tokens as dozens of trials add to it.
const worthSharing = 64

// Slot is a place that keeps one prefix warm: a replica, or one slot of a llama-server.
// Its workers go through one group at a time.
type Slot struct {
	Replica, Workers int
	batch            *batch
}

// SlotsOf gives each replica one slot, but a llama-server as many as it has, since each of those has its own cache.
func SlotsOf(replicas []llm.Server, concurrency int) (slots []*Slot) {
	for i, server := range replicas {
		if server.Kind != llm.LlamaCPP || server.Slots == 0 {
			slots = append(slots, &Slot{Replica: i, Workers: concurrency})
			continue
		}
		// More requests than slots would only queue, and evict one another's prefixes.
		for range min(server.Slots, concurrency) {
			slots = append(slots, &Slot{Replica: i, Workers: 1})
		}
	}
	return slots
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

// Queue is safe for concurrent use. It holds only the groups in progress.
type Queue struct {
	work  plan.Work
	slots []*Slot

	mu           sync.Mutex
	pull         func() (*batch, bool)
	stop         func()
	fingerprints *plan.Fingerprinter
}

// New queues the trials of a model that work wants. The caller closes the queue.
func New(work plan.Work, model string, slots []*Slot) *Queue {
	q := &Queue{work: work, slots: slots, fingerprints: work.Setup.Fingerprinter()}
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

// Close releases the groups that were not handed out.
func (q *Queue) Close() { q.stop() }

// Take returns the slot's next trial, and false when there is none for it.
func (q *Queue) Take(s *Slot) (event.Header, bool) {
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

// worthJoining finds the longest batch on the slot's own replica. A prefix is never spread over replicas.
func (q *Queue) worthJoining(idle *Slot) (longest *batch) {
	for _, other := range q.slots {
		if other.Replica == idle.Replica && other.batch.left() >= max(worthSharing, longest.left()) {
			longest = other.batch
		}
	}
	return longest
}
