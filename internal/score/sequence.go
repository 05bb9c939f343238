package score

import (
	"slices"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// followedSequence reports whether the trial took each step, by a call of its own and in no earlier turn than the step
// before, and made no call that was forbidden or to a tool that was hidden or withdrawn.
func (t *trace) followedSequence() bool {
	if slices.ContainsFunc(t.calls, func(c call) bool {
		return c.Forbidden || c.Availability == table.Hidden || c.Availability == table.Withdrawn
	}) {
		return false
	}
	left := t.Correct
	for calls := t.calls; len(calls) > 0 && len(left) > 0; {
		n := 1
		for n < len(calls) && calls[n].Turn == calls[0].Turn {
			n++
		}
		left, calls = left[stepsTaken(left, calls[:n]):], calls[n:]
	}
	// Once a step's tools are withdrawn, stopping there is right.
	return len(left) == 0 || t.opening.hasAny(left[0]) && !t.latest.hasAny(left[0])
}

// stepsTaken counts the leading steps that parallel calls take. One call may fit several steps, so it is a bipartite matching.
func stepsTaken(steps []suite.Step, calls []call) (taken int) {
	stepOf := slices.Repeat([]int{-1}, len(calls))
	var place func(step int, tried []bool) bool
	place = func(step int, tried []bool) bool {
		for i := range calls {
			if c := &calls[i]; !tried[i] && c.Correct && c.ResultSource != event.FromHarness && steps[step].Match(c.Tool, c.Arguments) {
				if tried[i] = true; stepOf[i] < 0 || place(stepOf[i], tried) {
					stepOf[i] = step
					return true
				}
			}
		}
		return false
	}
	for taken < min(len(steps), len(calls)) && place(taken, make([]bool, len(calls))) {
		taken++
	}
	return taken
}
