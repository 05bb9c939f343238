package compare

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
)

func repliesInGerman(t *Trial) {
	t.FirstCorrect, t.Unscored, t.Decision, t.Chosen = false, true, suite.UnknownReply, Call{}
}

func TestAChangeFromAnUnknownReplyToAWrongCallFails(t *testing.T) {
	setup := setupOf(casesOf(100))
	upTo := func(last string, play script) side {
		return played(setup, func(t *Trial) {
			if t.CaseID <= last {
				play(t)
			}
		})
	}
	calls := func(t *Trial) { t.FirstCorrect, t.Chosen = false, Call{Tool: "wrong"} }
	if r := compared(t, upTo("c019", repliesInGerman), upTo("c019", calls), Options{}); r.Outcome != Failed {
		t.Errorf("20 cases: %s", r.Outcome)
	}
	if r := gated(t, upTo("c000", repliesInGerman), upTo("c000", calls), config.Gate{}); len(failingFlips(r)) != 1 {
		t.Errorf("one case: %s", r.Outcome)
	}
	// This reply is known to be wrong, and the German one may be of the same kind.
	answers := func(t *Trial) { t.FirstCorrect, t.Decision, t.Chosen = false, suite.ExpectAnswer, Call{} }
	if r := gated(t, upTo("c019", repliesInGerman), upTo("c019", answers), config.Gate{}); r.Outcome != Passed {
		t.Errorf("a change of language: %s", r.Outcome)
	}
	// Two fresh repeats of six are not enough, on each of two seeds.
	sometimes := func(t *Trial) {
		if repliesInGerman(t); t.Repeat < 3 && t.Seed < 3 {
			t.Unscored, t.Decision, t.Chosen = false, suite.ExpectCall, Call{Tool: "wrong"}
		}
	}
	if r := gated(t, upTo("c000", repliesInGerman), upTo("c000", sometimes), config.Gate{}); failingFlips(r) != nil {
		t.Error("the pairs that did not differ were left out of the test")
	}
}
