package estimate

import (
	"fmt"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// toleratedLoss is the share of trials that may be left out without a warning.
const toleratedLoss = 0.05

// TooMany reports whether so many trials left out call for a warning.
func TooMany(part, whole int64) bool { return float64(part) > toleratedLoss*float64(whole) }

// Percent never rounds a rate to 0% or 100%, since those say never and always.
func Percent(rate float64) string {
	switch text := fmt.Sprintf("%.1f%%", 100*rate); {
	case rate == 0:
		return "0%"
	case rate == 1:
		return "100%"
	case text == "0.0%":
		return "<0.1%"
	case text == "100.0%":
		return ">99.9%"
	default:
		return text
	}
}

// LossWarning is the Warning of a rate over the counted trials of a cell, which others were left out of.
func LossWarning(cell table.Coverage, counted, leftOut int64) string {
	all, unfinished := counted+leftOut, cell.NInfra+cell.NNotRun
	return display.Sentences(
		display.When(cell.NOK == 0 && counted == 0, "No trial counts, so there is no rate."),
		display.When(TooMany(leftOut, all), "Trials left out: %d of %d (%s).", leftOut, all, Percent(float64(leftOut)/float64(all))),
		display.When(unfinished > 0, "Unfinished trials: %d of %d; run again to resume.", unfinished, cell.NPlanned))
}
