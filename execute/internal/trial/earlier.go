package trial

import (
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

// RepeatEarlierResults makes a run that began under other rules for made-up results answer each call as its finished
// trials were answered. It reports whether they have any such result. Call it before the first trial.
func (e *Environment) RepeatEarlierResults(dir *rundir.Dir) (found bool, err error) {
	if !e.setup.BeganUnderOtherRules() {
		return false, nil
	}
	for attempt, err := range event.WithUnsealed(dir) {
		if err != nil {
			return false, err
		}
		for _, call := range attempt.Events {
			if attempt.Origin == event.Planned && attempt.Finished() && resultOf(call).IsByRule() {
				e.tools.Repeat(attempt.CaseID, call.Tool, call.Arguments, resultOf(call))
				found = true
			}
		}
	}
	return found, nil
}

func resultOf(call event.Body) sandbox.Result {
	return sandbox.Result{Text: call.Result, IsError: call.IsError != nil && *call.IsError, Source: call.ResultSource}
}
