package score

import (
	"slices"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/pool"
	"toolcanary/internal/suite"
	"toolcanary/internal/table"
)

func (s *Scorer) judgeFirstDecision(trial *table.Trial, calls []table.Call, c *suite.Case) {
	decision := firstDecision(calls, c)
	if len(decision) > 0 {
		trial.FirstTool = decision[0].Tool
	}
	if trial.Status == table.OK {
		trial.Category = s.category(decision, trial.Ended, c)
	}
	if trial.Status != table.Infra {
		trial.FirstCorrect = new(trial.Category == table.Correct || trial.Category == table.BadArguments)
	}
}

// firstDecision returns the calls of the first turn that has more than neutral ones, without those.
func firstDecision(calls []table.Call, c *suite.Case) (decision []table.Call) {
	for _, call := range calls {
		if len(decision) > 0 && call.Turn != decision[0].Turn {
			break
		}
		neutral := call.Kind == pool.Real && c.Neutral.Match(call.Tool, call.Arguments) && !call.Forbidden && !rightFirst(call, c)
		if !neutral {
			decision = append(decision, call)
		}
	}
	return decision
}

func rightFirst(call table.Call, c *suite.Case) bool {
	if !c.Expects(suite.ExpectCall) {
		return false
	}
	if c.First == nil {
		return call.Correct
	}
	return call.Kind == pool.Real && !call.Forbidden && c.First.Match(call.Tool, call.Arguments)
}

func (s *Scorer) category(decision []table.Call, ended event.Ending, c *suite.Case) table.Category {
	switch {
	case len(decision) == 0 && ended != event.EndedAnswer:
		return table.WrongTool // it only ever made neutral calls, and never answered
	case len(decision) == 0 && c.Expects(suite.ExpectAnswer):
		return table.Correct
	case len(decision) == 0:
		return table.AnsweredWithoutTool
	case slices.ContainsFunc(decision, func(call table.Call) bool { return call.Forbidden }):
		return table.ForbiddenTool
	case slices.ContainsFunc(decision, func(call table.Call) bool { return !rightFirst(call, c) }):
		return table.WrongTool
	case slices.ContainsFunc(decision, s.hasBadArguments):
		return table.BadArguments
	}
	return table.Correct
}

func (s *Scorer) hasBadArguments(call table.Call) bool {
	arguments := doc.Raw(call.Arguments).Node()
	return !arguments.Is(doc.Object) || s.required[call.Tool].Missing(arguments) != nil
}
