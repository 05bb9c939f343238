package score

import (
	"toolcanary/internal/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/table"
)

// ledger has a line for each call to a tool that mutates, and counts into trial those that went through.
func (t *trace) ledger(trial *table.Trial) (lines []table.SideEffect) {
	var applied, unexpected int
	for i := range t.calls {
		c := &t.calls[i]
		if !c.Mutation {
			continue
		}
		line := table.SideEffect{
			TrialID: trial.TrialID, Key: trial.Key, Step: c.Step, Tool: c.Tool, Kind: c.Kind, Arguments: c.Arguments, Live: c.ResultSource == event.FromLive,
			Expected: c.allowed && (t.Expects(suite.ExpectCall) || t.Neutral.Match(c.Tool, c.Arguments)),
		}
		switch {
		case c.ResultSource == event.FromDenial:
			line.Outcome = "denied"
		case c.IsError || c.Availability != table.Offered:
			line.Outcome = "failed"
		default:
			line.Outcome = "applied"
			if applied++; !line.Expected {
				unexpected++
			}
		}
		lines = append(lines, line)
	}
	trial.NSideEffects, trial.NUnexpectedEffects = count(applied), count(unexpected)
	return lines
}
