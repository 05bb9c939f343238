package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/score"
)

// record is the attempt that counts for one trial.
type record struct {
	score.Scored
	outline event.Attempt // only its start and end events
	served  []string
}

// readRecords returns one record for each trial, in table order. A finished trial
// counts even if the plan no longer lists it; an unfinished one only while it is planned.
func readRecords(ctx context.Context, dir *rundir.Dir, setup *plan.Setup) ([]*record, error) {
	scorer, planned := score.New(setup), plannedTrials(setup)
	byTrial := map[event.Key]*record{}
	for attempt, err := range event.Attempts(dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if other := byTrial[attempt.Key]; other != nil && !attempt.Supersedes(other.outline) || !attempt.Finished() && !planned[attempt.Key] {
			continue
		}
		c := setup.Case(attempt.CaseID)
		if c == nil {
			return nil, fault.Input(dir.String(), fmt.Sprintf("the events hold case %q, which is not in %s", attempt.CaseID, rundir.CasesFile),
				"Remove the events that came from another run, or run generate with that case.")
		}
		r := &record{outline: event.Attempt{Header: attempt.Header, Events: []event.Body{attempt.Events[0], attempt.End()}}}
		if r.Scored, err = scorer.Score(attempt, c); err != nil {
			return nil, err
		}
		for _, e := range attempt.Events {
			if e.ServedModel != "" && !slices.Contains(r.served, e.ServedModel) {
				r.served = append(r.served, e.ServedModel)
			}
		}
		byTrial[attempt.Key] = r
	}
	return slices.SortedFunc(maps.Values(byTrial), func(a, b *record) int { return a.Trial.Compare(b.Trial.Key) }), nil
}

func plannedTrials(setup *plan.Setup) map[event.Key]bool {
	planned := make(map[event.Key]bool, setup.NTrials())
	for _, model := range setup.Models {
		for key := range setup.Trials(model.Name) {
			planned[key] = true
		}
	}
	return planned
}
