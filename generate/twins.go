package generate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"toolcanary/generate/internal/canary"
	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

// conditions are the config's. Twins are costly, so a run or a recording that has all the other default conditions
// and no twins does not get them unless they are asked for. earlier may be nil.
func (in *inputs) conditions(earlier *plan.Setup) config.Conditions {
	usual := config.DefaultConditions()
	if before := cmp.Or(in.recorded, earlier); in.config.TwinsByDefault && before != nil && slices.Equal(usual, before.Conditions) {
		return usual
	}
	return in.config.Conditions
}

// addTwins fills in the twins and the copy of each case's first tool, planned or not. earlier may be nil.
func addTwins(p *plan.Plan, whole, earlier *plan.Setup) error {
	planned := slices.Contains(p.Conditions, config.Twins)
	if !planned && (earlier == nil || earlier.Twins == nil) { // the trials of earlier twins stay in the run
		return nil
	}
	if planned && !slices.ContainsFunc(p.CaseIDs, func(id string) bool { return whole.TargetOf(whole.Case(id)) != nil }) {
		return fault.Input("conditions", "twins imitate a case's correct tool, and no planned case expects a call", "Add a case with a correct tool, or remove twins.")
	}
	targets := map[string]*pool.Entry{}
	for i := range whole.Cases {
		if target := whole.TargetOf(&whole.Cases[i]); target != nil {
			targets[target.Name] = target
		}
	}
	taken := toolname.Set{}
	for _, entry := range whole.Pool.Tools {
		taken.Claim(whole.ShownName(&entry))
	}
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		p.Twins = append(p.Twins, canary.Copy(targets[name].Tool, taken))
		for _, probe := range whole.CanariesOf(name) {
			p.Twins = append(p.Twins, canary.Twin(probe, targets[name].Tool))
		}
	}
	return nil
}

func describeTwins(log io.Writer, setup *plan.Setup) {
	if n := setup.TrialsByBatch()[plan.Batch{Condition: config.Twins}]; n > 0 {
		fmt.Fprintf(log, "generate: of each model's trials, %d are first decisions under twins\n", n)
	}
}
