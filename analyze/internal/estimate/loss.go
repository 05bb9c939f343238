package estimate

import (
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// toleratedLoss is the share of trials that may be left out without a warning.
const toleratedLoss = 0.05

// TooMany reports whether so many trials left out call for a warning.
func TooMany(part, whole int64) bool { return float64(part) > toleratedLoss*float64(whole) }

// LossWarning is the Warning of a rate over the counted trials of a cell, which others were left out of.
func LossWarning(cell table.Coverage, counted, leftOut int64) string {
	all, unfinished := counted+leftOut, cell.NInfra+cell.NNotRun
	return display.Sentences(
		display.When(cell.NOK == 0 && counted == 0, "No trial counts, so there is no rate."),
		display.When(TooMany(leftOut, all), "Trials left out: %d of %d (%s).", leftOut, all, page.Percent(Share(leftOut, all))),
		display.When(unfinished > 0, "Unfinished trials: %d of %d; run again to resume.", unfinished, cell.NPlanned))
}
