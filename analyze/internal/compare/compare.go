// Package compare decides whether a run is worse than a base run.
//
// Load has DuckDB pair the two runs' trials (aggregate.run_pairs) and take each metric's case means (aggregate.gate_means).
// Sides.Compare picks the cases that can be compared, tests the suite as a whole, and tests flipped cases on their fresh repeats.
// Package render puts the result into words.
package compare

import (
	"maps"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
)

// FalseAlarms is the chance that the tests, all together, fail a run that is no worse.
const FalseAlarms = 0.05

// Options say what fails a comparison.
type Options struct {
	Policy config.Gate
	// Reruns tests each flipped case on its fresh repeats. That test takes half of the false alarms.
	Reruns bool
	// Strict fails a comparison that is undecided.
	Strict bool
	// Notes say why a change to the tools may have gone unseen. With any, the comparison is at best undecided.
	Notes []string
	// Only, if it is not nil, keeps the other cases from blocking.
	Only map[string]bool
}

// Compare compares the run with its base, once blocking.Change.Check has passed them.
// With Options.Reruns, the result is incomplete until the runs hold its Wanted trials.
func (s *Sides) Compare(opts Options) (*Result, error) {
	base, next, matched := s.Base, s.Next, s.matched
	if err := checkOrders(base, next); err != nil {
		return nil, err
	}
	r := &Result{Format: resultFormat, Base: base.Name, Run: next.Name, Alpha: FalseAlarms, Margin: opts.Policy.LargestDrop(), Strict: opts.Strict, Notes: opts.Notes}
	if opts.Reruns {
		r.Alpha /= 2
	}
	r.Changes, r.OnlyInBase, r.OnlyInRun = changes(base, next, matched.models), matched.onlyInBase, matched.onlyInNext
	r.ToolEdits, r.Tools = toolEdits(r.Changes, base.Setup, next.Setup), realTools(next.Setup)
	change := blocking.Change{Base: base.Setup, Next: next.Setup, Policy: opts.Policy}
	var pairings []*pairing
	for _, cells := range matched.cells {
		p := s.pairUp(cells, change)
		maps.DeleteFunc(p.blocks, func(id string, _ bool) bool { return opts.Only != nil && !opts.Only[id] })
		p.byOrderGroup = changesPlaces(r.Changes)
		r.Unfinished += base.Unfinished[cells.base] + next.Unfinished[cells.next]
		if cells.next.Arm == string(config.ControlCase) {
			r.Controls = append(r.Controls, p.controls()...)
		} else {
			r.Comparisons, pairings = append(r.Comparisons, p.compare(r.Changes)), append(pairings, p)
		}
	}
	if r.Unfinished == 0 && !slices.ContainsFunc(r.Comparisons, func(c *Comparison) bool { return len(c.Cases)+len(c.NewCases) > 0 }) {
		return nil, r.nothingShared()
	}
	r.testSuites()
	if opts.Reruns && r.Unfinished == 0 {
		r.testFlips(opts.Policy)
	}
	for _, c := range r.Comparisons {
		c.applyThresholds(opts.Policy)
	}
	r.UntestedConditions = next.idleConditions()
	r.findGaps(change, pairings)
	r.conclude()
	return r, nil
}

func (p *pairing) compare(changed []Change) *Comparison {
	model, _ := p.next.Setup.Model(p.cells.next.Model)
	baseModel, _ := p.base.Setup.Model(p.cells.base.Model)
	c := &Comparison{
		Model: Model{p.cells.next.Model, model.Baseline}, BaseModel: Model{p.cells.base.Model, baseModel.Baseline},
		Condition: p.cells.next.Condition, Arm: p.cells.next.Arm, LeftOut: p.leftOut,
		Metrics: p.metrics(), Tags: p.byTag(), Forbidden: p.forbiddenCalls(), NewCases: p.newCases(),
		NFailedAfterProbeInBase: p.base.Models[p.cells.base.Model].NFailedAfterProbe,
		NFailedAfterProbe:       p.next.Models[p.cells.next.Model].NFailedAfterProbe,
	}
	c.NUnscoredInBase, c.NUnknownSuccessInBase = p.base.countUnknown(p.cells.base)
	c.NUnscored, c.NUnknownSuccess = p.next.countUnknown(p.cells.next)
	for _, shared := range p.shared {
		c.Cases = append(c.Cases, shared.result(changed))
		for _, pair := range shared.pairs {
			c.NPairs++
			c.NBrokenInBase += count(pair.base.Status != table.OK)
			c.NBroken += count(pair.next.Status != table.OK)
		}
	}
	for _, turn := range p.later {
		c.Cases = append(c.Cases, turn.result(changed))
	}
	return c
}

func (r *Result) nothingShared() error {
	if slices.ContainsFunc(r.Comparisons, func(c *Comparison) bool { return c.LeftOut.OtherProbes != nil }) {
		return fault.Input(r.Run, "every case met other probes than in "+r.Base,
			"Compare under the condition baseline, or keep the probes the same with pool: FILE and plant: targets.")
	}
	return fault.Input(r.Run, "shares no model and condition with "+r.Base,
		"Run both with the same conditions, and with one model each or models of the same names. Attacks and twins are not compared.")
}

func (r *Result) conclude() {
	failed, undecided := r.FailsUntested, false
	for _, c := range r.Comparisons {
		failed = failed || c.Fails()
		for _, m := range c.Metrics {
			undecided = undecided || m.Verdict == Undecided
		}
	}
	switch {
	case r.Unfinished > 0:
		r.Outcome = Incomplete
	case failed:
		r.Outcome = Failed
	case undecided || r.Untested != nil || r.Notes != nil:
		r.Outcome = Open
	default:
		r.Outcome = Passed
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
