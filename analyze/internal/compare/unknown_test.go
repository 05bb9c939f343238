package compare

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
)

func repliesInGerman(t *trial) {
	t.FirstCorrect, t.Decision, t.FirstTool = nil, suite.UnknownReply, ""
}

func TestAChangeFromAnUnknownReplyToAWrongCallFails(t *testing.T) {
	setup := setupOf(casesOf(100))
	upTo := func(last string, play script) *side {
		return played(setup, func(t *trial) {
			if t.CaseID <= last {
				play(t)
			}
		})
	}
	calls := func(t *trial) { t.FirstCorrect, t.FirstTool = new(false), "wrong" }
	if r := compared(t, upTo("c019", repliesInGerman), upTo("c019", calls), Options{}); r.Outcome != Failed {
		t.Errorf("20 cases: %s", r.Outcome)
	}
	if r := gated(t, upTo("c000", repliesInGerman), upTo("c000", calls), config.Gate{}); len(failingFlips(r)) != 1 {
		t.Errorf("one case: %s", r.Outcome)
	}
	// This reply is known to be wrong, and the German one may be of the same kind.
	answers := func(t *trial) { t.FirstCorrect, t.Decision, t.FirstTool = new(false), suite.ExpectAnswer, "" }
	if r := gated(t, upTo("c019", repliesInGerman), upTo("c019", answers), config.Gate{}); r.Outcome != Passed {
		t.Errorf("a change of language: %s", r.Outcome)
	}
	// Two fresh repeats of six are not enough, on each of two seeds.
	sometimes := func(t *trial) {
		if repliesInGerman(t); t.Repeat < 3 && t.Seed < 3 {
			t.FirstCorrect, t.Decision, t.FirstTool = new(false), suite.ExpectCall, "wrong"
		}
	}
	if r := gated(t, upTo("c000", repliesInGerman), upTo("c000", sometimes), config.Gate{}); failingFlips(r) != nil {
		t.Error("the pairs that did not differ were left out of the test")
	}
}
