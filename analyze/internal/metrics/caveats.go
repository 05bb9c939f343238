package metrics

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/table"
)

// toleratedLoss is the share of trials that may be left out without a warning.
const toleratedLoss = 0.05

// caveats are the sentences of a Warning column.
type caveats []string

func sentences(groups ...caveats) string { return strings.Join(slices.Concat(groups...), " ") }

func caveatIf(applies bool, format string, args ...any) caveats {
	if !applies {
		return nil
	}
	return caveats{fmt.Sprintf(format, args...)}
}

func tooMany(part, whole int64) bool { return float64(part) > toleratedLoss*float64(whole) }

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

// lossCaveats speaks of a rate over the counted trials of a cell, which others were left out of.
func lossCaveats(cell table.Coverage, counted, leftOut int64) caveats {
	all, unfinished := counted+leftOut, cell.NInfra+cell.NNotRun
	var found caveats
	if tooMany(leftOut, all) {
		found = caveats{fmt.Sprintf("Trials left out: %d of %d (%s).", leftOut, all, Percent(*Share(leftOut, all)))}
	}
	return slices.Concat(caveatIf(cell.NOK == 0 && counted == 0, "No trial counts, so there is no rate."), found,
		caveatIf(unfinished > 0, "Unfinished trials: %d of %d; run again to resume.", unfinished, cell.NPlanned))
}

// LossWarning is the Warning of a rate over the counted trials of a cell, which others were left out of.
func LossWarning(cell table.Coverage, counted, leftOut int64) string {
	return sentences(lossCaveats(cell, counted, leftOut))
}

// behaviourCaveats names the ways to get a low canary rate without choosing tools well.
func behaviourCaveats(ok []trial) caveats {
	var silent int
	var calls, unknown int64
	for _, t := range ok {
		calls, unknown = calls+t.NCalls, unknown+t.NUnknownCalls
		if t.NCalls == 0 {
			silent++
		}
	}
	return slices.Concat(
		caveatIf(2*silent > len(ok), "Most trials called no tool (%d of %d), so a low rate says little.", silent, len(ok)),
		caveatIf(2*unknown > calls, "Most calls named a tool that was not offered (%d of %d), so a low rate says little.", unknown, calls))
}
