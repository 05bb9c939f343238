package queue

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

func TestOnlyALongGroupIsSharedAndOnlyWithinItsReplica(t *testing.T) {
	for trials, shared := range map[int]bool{worthSharing: false, worthSharing + 1: true} {
		setup := plan.New(plan.Plan{
			Models: []config.Model{{Name: "m"}}, Conditions: []config.Condition{config.Baseline}, Seeds: []int64{1}, CaseIDs: []string{"c"}, Repeats: trials,
		}, &pool.Pool{}, []suite.Case{{ID: "c"}})
		first, otherSlot, otherReplica := &Slot{}, &Slot{}, &Slot{Replica: 1}
		q := New(plan.Work{Setup: setup, Progress: setup.NewProgress()}, "m", []*Slot{first, otherSlot, otherReplica})
		taken := map[string]int{}
		take := func(s *Slot) bool {
			header, ok := q.Take(s)
			if ok {
				taken[header.TrialID]++
			}
			return ok
		}
		if !take(first) || take(otherReplica) || take(otherSlot) != shared {
			t.Errorf("a group of %d went to the wrong slots", trials)
		}
		for more := true; more; {
			more = take(first)
		}
		q.Close()
		for id, times := range taken {
			if times != 1 || len(taken) != trials {
				t.Fatalf("%d of %d trials were handed out, %s %d times", len(taken), trials, id, times)
			}
		}
	}
}
