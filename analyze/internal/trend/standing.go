package trend

import (
	"slices"

	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/stats/metric"
)

// fewestToStandBroken is the number of cases below which a weak model may fail most by chance.
const fewestToStandBroken = 10

// standsBroken finds what no test of change can: a server that has been broken for as long as its reference goes back.
// Once the user has accepted that state, only a rise alerts.
func (d *decision) standsBroken() bool {
	if slices.Contains(d.night.Baselines, d.model) || !d.night.Progress[d.model].NearlyDone() {
		return false
	}
	for _, alert := range slices.Backward(d.book.Alerts) {
		if alert.Model != d.model || alert.Kind != nights.Broken {
			continue
		} else if alert.Closed == nights.Accepted {
			return false
		}
		break
	}
	failing, all := countFailing(d.model, d.means[d.night])
	return all >= fewestToStandBroken && 2*failing > all
}

// countFailing counts the model's cases, in each cell, and those that mostly got no proper call or crashed.
// One in which it is right to call nothing does not fail.
func countFailing(model string, tonight Means) (failing, all int) {
	for series, cases := range tonight {
		if series.Model != model || series.Metric != metric.FirstToolAccuracy {
			continue
		}
		meansOf := func(name metric.Name) cursor { return tonight[nights.SeriesOf(series.Cell(), name, "")] }
		noCalls, unreadables, invalids := meansOf(metric.NoCallRate), meansOf(metric.FormatFailureRate), meansOf(metric.InvalidRate)
		crashes := meansOf(metric.CrashRate)
		for _, c := range cases {
			crashed, _ := crashes.seek(c.Case)
			noCall, _ := noCalls.seek(c.Case)
			unreadable, _ := unreadables.seek(c.Case)
			invalid, _ := invalids.seek(c.Case)
			// The no-call rate is a share of the other trials.
			proper := (1 - unreadable - invalid) * (1 - noCall)
			if all++; proper < 0.5 && c.Mean < 0.5 || crashed > 0.5 {
				failing++
			}
		}
	}
	return failing, all
}
