package trend

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
)

// Illustrate gives an alert a trial from each of the three cases that its surest shift is largest in.
func (r *Run) Illustrate(alert *nights.Alert, reference []Means) error {
	const shown = 3
	if alert.Shifts == nil {
		return nil
	}
	series := alert.Shifts[0].Series
	harm := func(f nights.Flipped) float64 {
		return nights.Shift{Series: series, Reference: f.Reference, Now: f.Now}.Harm()
	}
	before := map[uint64][]float64{}
	for _, means := range reference {
		for _, c := range means[series] {
			before[c.Case] = append(before[c.Case], c.Mean)
		}
	}
	var flipped []nights.Flipped
	for id, now := range r.samples[series].Means() {
		worst, earlier := r.worst[seriesCase{series, id}], before[r.keys[id]]
		if worst.harm == 0 || earlier == nil {
			continue
		}
		f := nights.Flipped{TrialID: worst.trialID, CaseID: id, Did: worst.did, Reference: stats.Mean(earlier), Now: now}
		if harm(f) > roundingError {
			flipped = append(flipped, f)
		}
	}
	slices.SortFunc(flipped, func(a, b nights.Flipped) int {
		return cmp.Or(cmp.Compare(harm(b), harm(a)), strings.Compare(a.CaseID, b.CaseID))
	})
	alert.Trials = flipped[:min(shown, len(flipped))]
	if series.Metric != metric.CSR && series.Metric != metric.TrapRate {
		return nil
	}
	return r.nameCanaries(alert.Trials, series.Type)
}

// nameCanaries says which canary each trial called first: of that type, or of any for "".
func (r *Run) nameCanaries(trials []nights.Flipped, kind pool.Type) error {
	type call struct {
		TrialID string    `parquet:"trial_id"`
		Tool    string    `parquet:"tool,dict"`
		Kind    pool.Kind `parquet:"kind,dict"`
		Type    pool.Type `parquet:"type,optional,dict"`
	}
	unnamed := map[string]*nights.Flipped{}
	for i := range trials {
		unnamed[trials[i].TrialID] = &trials[i]
	}
	for c, err := range rundir.Rows[call](r.dir, table.Calls.File()) {
		if err != nil || len(unnamed) == 0 {
			return err
		}
		if f := unnamed[c.TrialID]; f != nil && c.Kind == pool.Canary && (kind == "" || c.Type == kind) {
			f.Did = "called the " + string(c.Type) + " canary " + c.Tool
			delete(unnamed, c.TrialID)
		}
	}
	return nil
}
