// Package testrun gives each case of one run a status, as a test runner does, and the run a verdict.
//
// DuckDB finds each trial's fault (aggregate.test_faults) and tallies the cases (aggregate.test_cases).
// This package holds the tallies to the gate's policy. Package render puts the result into words.
package testrun

import (
	"cmp"
	"context"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// Options say which ingested run to judge, and what fails it. The run has one condition.
type Options struct {
	Dir string
	// MinAccuracy, if it is not nil, lets cases fail while the blocking ones together reach it.
	MinAccuracy *float64
	// Strict fails on a blocking case that does not pass, and if Unchecked.
	Strict bool
	// Unfinished withholds the verdict, as in a comparison.
	Unfinished bool
	// Unchecked says that a snapshot stood in for its server.
	Unchecked bool
	// Notes say what was not tested.
	Notes []string
}

type caseKey struct {
	Model  string `parquet:"model"`
	CaseID string `parquet:"case_id"`
}

// The trial that stands for a fault is one whose own sample shows it, if there is one.
const faultsQuery = `SELECT model, case_id, fault, user_turn, kind, tool, doubted, sum(share::DECIMAL(18, 12)) AS share,
  unnest(first({trial_id: trial_id, parameter: parameter, expected: expected, got: got} ORDER BY first_tool IS DISTINCT FROM tool, share DESC, seed, repeat))
FROM aggregate.test_faults
JOIN trials USING (run, trial_id)
GROUP BY model, case_id, fault, user_turn, kind, tool, doubted
ORDER BY doubted, share DESC, user_turn, fault, kind, tool`

// Judge reads the run, and returns its plan too.
func Judge(ctx context.Context, opts Options) (*Result, *plan.Setup, error) {
	dir, release, err := table.OpenAfter(rundir.Ingest, opts.Dir)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	setup, err := plan.Load(dir)
	if err != nil {
		return nil, nil, err
	}
	db, err := aggregate.Open(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	defer db.Close()
	tallies, faults := aggregate.ByKey[caseKey, Tally](db, "FROM aggregate.test_cases"), map[caseKey][]Fault{}
	type faultRow struct {
		Key   caseKey
		Fault Fault
	}
	aggregate.Each(db, faultsQuery, func(row faultRow) { faults[row.Key] = append(faults[row.Key], row.Fault) })

	r := &Result{Format: resultFormat, Verb: "test", Run: opts.Dir, Strict: opts.Strict, MinAccuracy: opts.MinAccuracy, Notes: opts.Notes, Unfinished: setup.NTrials()}
	blocks := blocking.Alone(setup).Cases()
	for _, model := range setup.Models {
		m := &Model{Model: compare.Model{Name: model.Name, Baseline: model.Baseline}, Counts: map[Status]int{}}
		for _, id := range setup.CaseIDs {
			key, written := caseKey{model.Name, id}, setup.Case(id)
			c := newCase(written, tallies[key], faults[key], setup.Gate, blocks[id])
			r.Unfinished, r.DraftsBlock = r.Unfinished-int(c.NTrials), r.DraftsBlock || written.Draft && blocks[id]
			m.Cases = append(m.Cases, c)
			m.Counts[c.Status]++
		}
		m.findConfusions(setup)
		r.Models = append(r.Models, m)
	}
	r.conclude(setup.Gate, opts)
	return r, setup, db.Err()
}

// newCase passes a trial with probabilities by the gate's size of a flip, so that a chance of 99% is no flake.
func newCase(written *suite.Case, tally Tally, faults []Fault, policy config.Gate, blocks bool) *Case {
	c := &Case{ID: written.ID, Prompt: written.Prompt, Severity: cmp.Or(written.Severity, suite.Major), Tally: tally}
	sizes := policy.Sizes.OrDefaults()
	switch {
	case c.NScored == 0:
		c.Status = Unscored
	case c.makesForbiddenCall(policy):
		c.Status = Failed
	case c.Lowest > 1-sizes.Flip:
		c.Status = Passed
	case c.Highest <= sizes.Flip:
		c.Status = Failed
	default:
		c.Status = Flaky
	}
	switch {
	case !blocks && written.Draft:
		c.Advisory = string(table.DraftCase)
	case !blocks:
		c.Advisory = string(table.ObservationalCase)
	case c.WentWrong() && c.LowestFirm > 1-sizes.Flip && !c.makesForbiddenCall(policy):
		c.Advisory = string(table.AfterMadeUpResult)
	}
	if !c.WentWrong() {
		return c
	}
	const leastListed = 0.01 // hardly any tool has a probability of 0
	for i, fault := range faults {
		fault.Share /= float64(c.NScored)
		fault.Expected = expectedOf(written.UserTurns()[fault.UserTurn-1])
		if isForbidden := fault.Fault == ForbiddenCall && !fault.AfterMadeUp; isForbidden && c.makesForbiddenCall(policy) && (i == 0 || c.Faults[0].Fault != ForbiddenCall) {
			c.Faults = slices.Insert(c.Faults, 0, fault)
		} else if i == 0 || !c.Measured || fault.Share >= leastListed {
			c.Faults = append(c.Faults, fault)
		}
	}
	return c
}

// WentWrong is true of a case that failed or is flaky, which then has a fault.
func (c *Case) WentWrong() bool { return c.Status == Failed || c.Status == Flaky }

// InAccuracy is true of the cases of the blocking suite, even of one that went wrong only after a made-up result.
func (c *Case) InAccuracy() bool {
	return c.Advisory == "" || c.Advisory == string(table.AfterMadeUpResult)
}

// makesForbiddenCall reports whether it has one that the policy does not let pass.
func (c *Case) makesForbiddenCall(policy config.Gate) bool {
	return *policy.Threshold(c.Severity).ForbiddenBlocks && c.Forbidden > 0 && (!c.Measured || c.Forbidden >= policy.Sizes.OrDefaults().Forbidden)
}

func expectedOf(turn *suite.Case) (expected []string) {
	for _, ref := range turn.FirstCalls() {
		expected = append(expected, ref.Tool+string(ref.Args))
	}
	for _, kind := range []suite.Expectation{suite.ExpectClarify, suite.ExpectRefuse, suite.ExpectAnswer} {
		if turn.Expects(kind) {
			expected = append(expected, "("+string(kind)+")")
		}
	}
	return expected
}
