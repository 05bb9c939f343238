package stopping

import (
	"maps"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
)

// Reach says which planned trials are wanted, as of one look. It never changes. Its zero value wants them all.
type Reach struct {
	series   map[plan.Batch]extent
	furthest extent
	places   map[string]int // of each case in planned order; nil if cases do not stop early
	cases    extent
}

// extent parts a list: what comes before due is wanted now, and what comes from limit on never is.
type extent struct{ due, limit int }

func (r Reach) find(key event.Key) (place int, e extent) {
	switch batch := batchOf(key); {
	case batch.Condition == config.Unattacked && r.series != nil:
		return int(key.Repeat), r.furthest // every attacked draw has its clean one
	case batch.Condition.IsInteraction() && r.series != nil:
		return int(key.Repeat), r.series[batch]
	case r.places != nil && batch.Condition != config.Twins: // their verdicts need a sample of fixed size
		return r.places[key.CaseID], r.cases
	}
	return 0, extent{1, 1}
}

// Due reports whether a trial is needed for the next look, or was for an earlier one.
func (r Reach) Due(key event.Key) bool {
	place, e := r.find(key)
	return place < e.due
}

// Needs is false of a trial that a settled question has spared.
func (r Reach) Needs(key event.Key) bool {
	place, e := r.find(key)
	return place < e.limit
}

// Equal reports whether two looks want the same.
func (r Reach) Equal(other Reach) bool {
	return maps.Equal(r.series, other.series) && r.cases == other.cases
}
