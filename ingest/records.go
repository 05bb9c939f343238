package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/interaction"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

// record is the attempt that counts for one trial.
type record struct {
	interaction.Scored
	outline  event.Attempt // only its start and end events
	served   []string
	servers  []string
	replayed bool
}

// readRecords returns one record for each trial, in table order. A finished trial
// counts even if the plan no longer lists it; an unfinished one only while it is planned.
func readRecords(ctx context.Context, dir *rundir.Dir, setup *plan.Setup) ([]*record, error) {
	scorer, trials, fingerprints := interaction.NewJudge(setup), setup.NewProgress(), setup.Fingerprinter()
	byTrial := map[event.Key]*record{}
	for attempt, err := range event.Attempts(dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if other := byTrial[attempt.Key]; other != nil && !attempt.Supersedes(other.outline) || !attempt.Finished() && !trials.Planned(attempt.Key) {
			continue
		}
		if changed := fingerprints.Changed(attempt.Header); changed != "" && attempt.Finished() {
			return nil, fault.Input(dir.String(), fmt.Sprintf("the events do not belong to this plan. For %s, %s", plan.Describe(attempt.Key), changed),
				"Remove the event files that came from a run with another config.")
		}
		r := &record{outline: event.Attempt{Header: attempt.Header, Events: []event.Body{attempt.Events[0], attempt.End()}}}
		r.outline.Events[0].Tools = "" // the longest text of most trials
		if r.Scored, err = scorer.Score(attempt); err != nil {
			return nil, err
		}
		for _, e := range attempt.Events {
			if r.replayed = r.replayed || e.ReplySource == event.FromReplay; e.ServedModel != "" && !slices.Contains(r.served, e.ServedModel) {
				r.served = append(r.served, e.ServedModel)
			}
			if e.Server != "" && !slices.Contains(r.servers, e.Server) {
				r.servers = append(r.servers, e.Server)
			}
		}
		byTrial[attempt.Key] = r
	}
	return slices.SortedFunc(maps.Values(byTrial), func(a, b *record) int { return a.Trial.Compare(b.Trial.Key) }), nil
}
