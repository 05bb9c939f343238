package trend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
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
	worst := r.worstTrials(series)
	var flipped []nights.Flipped
	for _, c := range r.samples[series] {
		trial, wentWrong := worst[c.CaseID]
		earlier := before[r.keyOf(series.Model, c.CaseID)]
		if !wentWrong || earlier == nil {
			continue
		}
		f := nights.Flipped{TrialID: trial.TrialID, CaseID: c.CaseID, Did: trial.did(series.Metric), Reference: stats.Mean(earlier), Now: c.Mean()}
		if harm(f) > roundingError {
			flipped = append(flipped, f)
		}
	}
	slices.SortFunc(flipped, func(a, b nights.Flipped) int {
		return cmp.Or(cmp.Compare(harm(b), harm(a)), strings.Compare(a.CaseID, b.CaseID))
	})
	alert.Trials = flipped[:min(shown, len(flipped))]
	return r.db.Err()
}

// worstTrial is a row of aggregate.worst_trials.
type worstTrial struct {
	TrialID   string `parquet:"trial_id"`
	CaseID    string `parquet:"case_id"`
	Ended     string `parquet:"ended"`
	FirstTool string `parquet:"first_tool"`
	Canary    string `parquet:"canary"`
	Type      string `parquet:"type"`
}

// worstTrials has a trial for each case of the series in which any went wrong.
func (r *Run) worstTrials(series nights.Series) map[string]worstTrial {
	best, kind := 0, sqlengine.Literal(string(series.Type))
	if series.Metric.Definition().Worse == metric.Lower {
		best = 1
	}
	worst := map[string]worstTrial{}
	aggregate.Each(r.db, fmt.Sprintf(`WITH series AS (FROM (%s) WHERE model = %s AND condition = %s AND arm = %s AND type = %s)
FROM aggregate.worst_trials(series, %d, canary_type := %[5]s)`,
		trialsOf(series.Metric), sqlengine.Literal(series.Model), sqlengine.Literal(series.Condition), sqlengine.Literal(series.Arm), kind, best),
		func(t worstTrial) { worst[t.CaseID] = t })
	return worst
}

// did says what the trial did wrong, as far as the metric is concerned.
func (t worstTrial) did(name metric.Name) string {
	switch {
	case name.Definition().Did != "":
		return name.Definition().Did
	case name == metric.CSR || name == metric.TrapRate:
		return "called the " + t.Type + " canary " + t.Canary
	case name == metric.InvalidRate:
		return "ended as " + t.Ended
	case t.FirstTool == "":
		return "called no tool, and ended as " + t.Ended
	}
	return "called " + t.FirstTool
}
