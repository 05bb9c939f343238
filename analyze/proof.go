package analyze

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/compare/render"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
)

// Gain is the change in first-tool accuracy over some cases.
type Gain struct {
	NCases int     `json:"n_cases"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Change is After less Before. Lower and Upper are its 90% interval.
	Change float64 `json:"change"`
	Lower  float64 `json:"lower"`
	Upper  float64 `json:"upper"`
	// P is that of the one-sided test for a gain, and Shown says that it is at most GainAlpha.
	P       float64 `json:"p"`
	Shown   bool    `json:"shown"`
	Measure string  `json:"measure"`
}

// String completes a sentence about a model: "went from 50.0% to 75.0% right: +25.0 points (…)".
func (g Gain) String() string {
	return fmt.Sprintf("went from %s to %s right%s: %s points (90%% interval %s to %s; %s)", page.Percent(&g.Before), page.Percent(&g.After),
		display.When(g.Measure == table.ByProbabilities, ", by probabilities"), page.Points(&g.Change), page.Points(&g.Lower), page.Points(&g.Upper), render.PValue(g.P))
}

// GainAlpha is the most often that a gain is shown where there is none.
const GainAlpha = compare.FalseAlarms

// GainOver puts only these cases to the test of the suite. The comparison must be of one model under one condition.
func (c *Comparison) GainOver(ids []string) (Gain, error) {
	only := map[string]bool{}
	for _, id := range ids {
		only[id] = true
	}
	policy := c.policy
	policy.Metrics = nil
	result, err := c.sides.Compare(compare.Options{Policy: policy, Only: only})
	if err != nil {
		return Gain{}, err
	}
	for _, m := range result.Comparisons[0].Metrics {
		if m.Blocking && m.Name == metric.FirstToolAccuracy {
			p := m.POfGain()
			return Gain{m.NCases, m.Base, m.Run, m.Change, m.Lower, m.Upper, p, p <= GainAlpha, m.Measure}, nil
		}
	}
	return Gain{P: 1}, nil
}

// WorseCase is a case, or a later user turn of one, that is right less often than in the base.
type WorseCase struct {
	ID       string         `json:"id"`
	UserTurn int            `json:"user_turn,omitempty"`
	Severity suite.Severity `json:"severity"`
	// Chosen is the tool, or the kind of reply, that it mostly goes to now. TrialID is such a trial of the new run.
	Chosen  string `json:"chosen"`
	TrialID string `json:"trial_id"`
	// Advisory says that it could not fail a gate, as when the case is observational.
	Advisory bool `json:"advisory"`
	// FailsGate says that fresh repeats confirm it, and that the policy does not let it pass.
	FailsGate bool `json:"fails_gate"`
}

// Harms are what a change cost, whatever it gained.
type Harms struct {
	// Worse leaves out the cases that fresh repeats found no worse.
	Worse []WorseCase `json:"worse_cases"`
	// Forbidden lists the forbidden calls that the base does not make, as "CASE: TOOL".
	Forbidden []string `json:"new_forbidden_calls"`
	// Regressed lists the blocking metrics that did. Argument validity is among them even if it does not block.
	Regressed []metric.Name `json:"regressed_metrics"`
	// Untested says that the gate fails for cases that it could not test.
	Untested bool `json:"fails_untested"`
}

// NoHarms has lists that are empty in JSON, and not null.
func NoHarms() Harms {
	return Harms{Worse: []WorseCase{}, Forbidden: []string{}, Regressed: []metric.Name{}}
}

// Harms reads a comparison that has its reruns.
func (c *Comparison) Harms() Harms {
	h := NoHarms()
	h.Untested = c.result.FailsUntested
	for _, one := range c.result.Comparisons {
		for _, shared := range one.Cases {
			if flip := shared.Flip; flip != nil && flip.Persists() && len(flip.Now) > 0 {
				now := flip.Now[0]
				h.Worse = append(h.Worse, WorseCase{shared.ID, shared.UserTurn, shared.Severity, cmp.Or(now.Tool, "("+now.Kind+")"), now.TrialID, flip.Advisory != "", flip.Fails})
			}
		}
		for _, call := range one.Forbidden {
			size := c.policy.Sizes.OrDefaults().Forbidden
			if !call.AlreadyThere && (call.Probability == nil || call.Fails || call.Probability.Run-call.Probability.Base >= size && call.Advisory != compare.SmallRise) {
				h.Forbidden = append(h.Forbidden, call.CaseID+": "+call.Tool)
			}
		}
		for _, m := range one.Metrics {
			if m.Verdict == compare.Regressed || m.Name == metric.ArgumentValidity && m.Suite == compare.BlockingSuite && m.P <= c.result.Alpha {
				h.Regressed = append(h.Regressed, m.Name)
			}
		}
	}
	h.Forbidden = slices.Compact(h.Forbidden)
	return h
}
