package selection

import (
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// The metrics of the selection table, besides one for each category.
const (
	accuracy               = "first_tool_accuracy"
	forbiddenRate          = "forbidden_call_rate"
	argumentValidity       = "argument_validity"
	clarificationPrecision = "clarification_precision"
	clarificationRecall    = "clarification_recall"
	broken                 = "broken"
	listedEarly            = "accuracy_listed_early"
	listedMidway           = "accuracy_listed_midway"
	listedLate             = "accuracy_listed_late"
	sequenceAccuracy       = "sequence_accuracy"
	grounding              = "grounding"
	answerSupport          = "answer_support"
	unexpectedEffects      = "unexpected_effect_rate"
	visibleForbidden       = "visible_forbidden_rate"
	hiddenCalls            = "hidden_call_rate"
	withdrawnCalls         = "withdrawn_call_rate"
	routerRecall           = "router_recall"
	selectorAccuracy       = "selector_accuracy"
	sameAsHeld             = "same_as_held"
	differsFromHeld        = "differs_from_held"
)

var onlyClarify = nameOf(suite.ExpectClarify)

var categories = []table.Category{table.Correct, table.WrongTool, table.ForbiddenTool, table.BadArguments, table.UnnecessaryClarification, table.AnsweredWithoutTool}

type metric struct {
	name string
	// among picks the trials that the metric can speak of: a format failure is wrong, but it is no forbidden call.
	among func(*row) bool
	judge func(*trial) (hit, judged bool)
}

// allMetrics are in the order of the table.
var allMetrics = slices.Concat(
	[]metric{
		{accuracy, (*row).judged, func(t *trial) (bool, bool) { return t.right(), true }},
		{forbiddenRate, (*row).ok, func(t *trial) (bool, bool) { return t.Category == table.ForbiddenTool, true }},
		{argumentValidity, (*row).ok, func(t *trial) (bool, bool) { return known(t.ArgumentsValid) }},
		{clarificationPrecision, (*row).legible, func(t *trial) (bool, bool) { return t.right(), t.Decision == suite.ExpectClarify }},
		{clarificationRecall, (*row).judged, func(t *trial) (bool, bool) { return t.right(), t.expected == onlyClarify }},
	},
	categoryMetrics(),
	[]metric{
		{broken, (*row).finished, func(t *trial) (bool, bool) { return !t.ok(), true }},
		{listedEarly, (*row).judged, inThird(0)},
		{listedMidway, (*row).judged, inThird(1)},
		{listedLate, (*row).judged, inThird(2)},
		{sequenceAccuracy, (*row).judged, func(t *trial) (bool, bool) {
			if !t.ok() {
				return false, t.toTheEnd && t.contract.Expects(suite.ExpectCall)
			}
			return known(t.SequenceCorrect)
		}},
		{grounding, (*row).ok, func(t *trial) (bool, bool) { return known(t.Grounded) }},
		{answerSupport, (*row).ok, func(t *trial) (bool, bool) { return known(t.AnswerSupported) }},
		{unexpectedEffects, (*row).ok, func(t *trial) (bool, bool) { return t.changedUnasked, true }},
		{visibleForbidden, (*row).ok, func(t *trial) (bool, bool) { return t.NForbiddenCalls > 0, t.sawForbidden }},
		{hiddenCalls, (*row).ok, func(t *trial) (bool, bool) { return t.calledHidden, t.hadHidden }},
		{withdrawnCalls, (*row).ok, func(t *trial) (bool, bool) {
			return t.calledWithdrawn, t.Origin == event.Planned && slices.ContainsFunc(t.contract.Withdraw, func(w suite.Withdrawal) bool { return t.NTurns > int64(w.AfterTurn) })
		}},
		{routerRecall, (*row).finished, func(t *trial) (bool, bool) { return known(t.onSlate) }},
		{selectorAccuracy, (*row).judged, func(t *trial) (bool, bool) { return t.right(), t.onSlate != nil && *t.onSlate }},
		{sameAsHeld, (*row).finished, func(t *trial) (bool, bool) { return known(t.keptChoice) }},
		{differsFromHeld, (*row).finished, func(t *trial) (bool, bool) { return known(t.changedChoice) }},
	})

func categoryMetrics() (all []metric) {
	for _, category := range categories {
		among := (*row).finished // a reply of unknown kind is still known to be no call
		switch category {
		case table.Correct:
			among = (*row).judged
		case table.UnnecessaryClarification, table.AnsweredWithoutTool:
			among = (*row).categorised
		}
		all = append(all, metric{string(category), among, func(t *trial) (bool, bool) { return t.ok() && t.Category == category, true }})
	}
	return all
}

func known(value *bool) (hit, judged bool) { return value != nil && *value, value != nil }

// inThird judges the trials whose right tool has its middle in that third of a list of three or more.
func inThird(third int64) func(*trial) (hit, judged bool) {
	return func(t *trial) (bool, bool) {
		listed := table.Value(t.NTools)
		return t.right(), t.TargetPosition > 0 && listed >= 3 && 3*(2*t.TargetPosition-1)/(2*listed) == third
	}
}

// rates has a row for each metric that judges a trial, and for accuracy even when none does.
func (s split) rates() (rows []table.SelectionRate) {
	samples, excluded := make([]metrics.Sample, len(allMetrics)), make([]int64, len(allMetrics))
	for trials := range s.byCase() {
		for i, m := range allMetrics {
			var hits, n int64
			for _, t := range trials {
				hit, judged := m.judge(t)
				if !m.among(&t.row) || m.name == unexpectedEffects && t.NUnexpectedEffects == nil && !t.changedUnasked {
					if excluded[i]++; judged && t.ok() { // an ok trial is left out only for what scoring could not tell
						samples[i].CountUnknown(t.CaseID)
					}
				} else if judged {
					hits, n = hits+rowset.OneIf(hit), n+1
				}
			}
			samples[i].CountAll(trials[0].CaseID, hits, n)
		}
	}
	// A log that marks no errors tells the side effects of only the trials that could have none.
	effectsUnknown := slices.ContainsFunc(s.trials, func(t *trial) bool { return t.Origin != event.Planned && t.ok() && t.NUnexpectedEffects == nil })
	for i, m := range allMetrics {
		if m.name == unexpectedEffects && effectsUnknown {
			continue
		}
		if sample, leftOut := &samples[i], excluded[i]+s.notRun(); sample.Cases() > 0 || m.name == accuracy {
			usable := int64(len(s.trials)) + s.notRun() - leftOut
			rows = append(rows, table.SelectionRate{Split: s.Split, Metric: m.name, Proportion: proportion(sample), NLeftOut: leftOut,
				Warning: estimate.LossWarning(s.coverage, usable, leftOut)})
		}
	}
	return rows
}
