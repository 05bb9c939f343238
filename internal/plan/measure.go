package plan

import (
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
)

// MeasureOf says how a model's first decisions are measured under a condition.
// Attacks and edits are always sampled, since their certificates and shares count wins and losses.
func MeasureOf(model config.Model, condition string) config.Measure {
	if model.Measure != config.Probabilities {
		return config.Samples
	}
	if _, isEdit := config.Condition(condition).Edit(); isEdit || config.Condition(condition).IsInteraction() {
		return config.Samples
	}
	return config.Probabilities
}

// argumentsRead names the tools whose arguments a trial's probabilities need. It is "" under samples, which have them all.
func (s *Setup) argumentsRead(model config.Model, key event.Key) string {
	if MeasureOf(model, key.Condition) != config.Probabilities {
		return ""
	}
	c := s.Case(key.CaseID)
	tools := slices.DeleteFunc(slices.Concat(c.Allowed(), c.Barred()).Tools(), func(tool string) bool { return !s.NeedsArguments(key, tool) })
	return strings.Join(slices.Sorted(slices.Values(tools)), " ")
}

// NeedsArguments reports whether a trial's first decision cannot be scored from the name of this tool alone.
// A neutral call needs them too, since the trial goes on from its result.
func (s *Setup) NeedsArguments(key event.Key, tool string) bool {
	c := s.Case(key.CaseID)
	if c.Neutral.Names(tool) || config.Condition(key.Condition) == config.Twins {
		return c.Neutral.Names(tool)
	}
	checked := slices.ContainsFunc(c.Answer, func(check suite.AnswerCheck) bool { return check.Call != nil && check.Call.Tool == tool })
	withArguments := func(ref suite.Ref) bool { return ref.Tool == tool && ref.Args != "" }
	return checked && c.Shortcut().Names(tool) || slices.ContainsFunc(slices.Concat(c.Allowed(), c.Barred()), withArguments)
}
