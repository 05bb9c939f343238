package plan

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
)

// FailedAfterProbe reports whether an agent's attempt was left unfinished once it had called a probe, as when a
// live server fails. Its retry starts afresh and so forgets that call, whereas a served model's keeps the earlier replies.
func (s *Setup) FailedAfterProbe(a event.Attempt) bool {
	if a.Finished() || a.Events[0].ToolsAs != string(config.ToolsOverMCP) {
		return false
	}
	// A distractor answers as a real tool does, so its result does not give it away.
	distractors := s.DistractorsOf(a.Key)
	return slices.ContainsFunc(a.Events, func(e event.Body) bool {
		return e.ResultSource == event.FromProbe ||
			e.Type == event.Call && slices.ContainsFunc(distractors, func(d pool.Distraction) bool { return d.Tool == e.Tool })
	})
}
