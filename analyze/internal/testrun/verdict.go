package testrun

import (
	"fmt"
	"slices"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/stats"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
)

func (r *Result) conclude(policy config.Gate, opts Options) {
	for _, m := range r.Models {
		m.Fails = r.Strict && opts.Unchecked
		for _, reason := range r.judgeModel(m, policy) {
			m.Fails = true
			r.Reasons = append(r.Reasons, reason+display.When(len(r.Models) > 1, " under %s", m.Name))
		}
	}
	if r.Strict && opts.Unchecked {
		r.Reasons = append(r.Reasons, "the tools are unchecked, which --strict does not allow")
	}
	switch {
	case opts.Unfinished || r.Unfinished > 0:
		r.Outcome, r.Reasons = compare.Incomplete, nil
	case r.Reasons != nil:
		r.Outcome = compare.Failed
	default:
		r.Outcome = compare.Passed
	}
}

// judgeModel marks the cases that fail the test, works out the accuracy, and says why the model fails, if it does.
func (r *Result) judgeModel(m *Model, policy config.Gate) (reasons []string) {
	var rates []float64
	var failing int64
	tolerated := false
	for _, c := range m.Cases {
		if !c.InAccuracy() {
			continue
		}
		if c.Rate != nil {
			rates = append(rates, *c.Rate)
		}
		if c.Fails = r.failsAlone(c, policy); c.Fails {
			failing++
		}
		tolerated = tolerated || c.WentWrong()
	}
	if rates != nil {
		m.Accuracy = new(stats.Mean(rates))
	}
	if failing > 0 {
		reasons = append(reasons, display.Counted(failing, "case")+" that must pass did not")
	}
	const roundingError = 1e-8
	switch floor := policy.Threshold(suite.Major).NewCases; {
	case m.Accuracy == nil:
		return []string{"no blocking case could be scored, so nothing was tested"}
	case r.MinAccuracy != nil && *m.Accuracy < *r.MinAccuracy-roundingError:
		return append(reasons, "accuracy is under the "+page.Percent(r.MinAccuracy)+" that was asked for")
	// Or else a model that is right only now and then, on every case, would pass.
	case r.MinAccuracy == nil && failing == 0 && tolerated && *m.Accuracy < *floor-roundingError:
		return []string{fmt.Sprintf("no case fails alone, but accuracy is under %s", page.Percent(floor))}
	}
	return reasons
}

// failsAlone takes a case of the blocking suite.
func (r *Result) failsAlone(c *Case, policy config.Gate) bool {
	switch {
	case c.Status == Passed:
		return false
	case r.Strict:
		return true
	case c.Advisory != "":
		return false
	}
	return c.Severity == suite.Critical || c.makesForbiddenCall(policy) || c.Status == Failed && r.MinAccuracy == nil
}

// Since notes each case's status in an earlier result, and what differs between the two plans.
func (r *Result) Since(earlier *Result, changes []compare.Change) {
	r.Previous, r.Changes = earlier.Run, changes
	for _, m := range r.Models {
		i := slices.IndexFunc(earlier.Models, func(other *Model) bool { return other.Name == m.Name })
		if i < 0 {
			continue
		}
		was := map[string]Status{}
		for _, c := range earlier.Models[i].Cases {
			was[c.ID] = c.Status
		}
		for _, c := range m.Cases {
			c.Was = was[c.ID]
		}
	}
}
