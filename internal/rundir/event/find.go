package event

import (
	"cmp"
	"context"
	"fmt"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// Find returns, for each beginning of a trial id, the attempt that counts among those that are eligible.
// A beginning that no trial has is left out, and one that two have is an error.
func Find(ctx context.Context, dir *rundir.Dir, beginnings []string, eligible func(Attempt) bool) (map[string]Attempt, error) {
	wanted, longest := map[string]bool{}, 0
	for _, id := range beginnings {
		wanted[id], longest = true, max(longest, len(id))
	}
	found := map[string]Attempt{}
	for attempt, err := range WithUnsealed(dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for n := range min(longest, len(attempt.TrialID)) + 1 {
			id := attempt.TrialID[:n]
			if !wanted[id] || !eligible(attempt) {
				continue
			}
			switch other, known := found[id]; {
			case known && other.TrialID != attempt.TrialID:
				return nil, fault.Input(dir.String(), fmt.Sprintf("both %s and %s begin with %q", other.TrialID, attempt.TrialID, id), "Give more of the trial id.")
			case !known || attempt.Supersedes(other):
				found[id] = attempt
			}
		}
	}
	return found, nil
}
