package plan

import (
	"testing"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

func TestInstructionsFollowTheSystemPromptOnce(t *testing.T) {
	for _, c := range []struct{ system, instructions, forModel, forAgent string }{
		{"Be brief.", "", "Be brief.", "Be brief."},
		{"Be brief.", "Search first.", "Be brief.\n\nSearch first.", "Be brief."},
		{"", "Search first.", "Search first.", ""},
		{"Rule: Search first. Be brief.", "Search first.", "Rule: Search first. Be brief.", "Rule: Search first. Be brief."},
	} {
		s := New(Plan{System: c.system, Instructions: c.instructions}, &pool.Pool{}, []suite.Case{{ID: "a"}})
		got := s.SystemPromptOf(event.Key{CaseID: "a"})
		if got != c.forModel || s.WithoutInstructions(got) != c.forAgent {
			t.Errorf("%+v: got %q and %q", c, got, s.WithoutInstructions(got))
		}
	}
}
