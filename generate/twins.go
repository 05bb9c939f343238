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

// conditions are the config's. Twins are costly, so a run that only is to be compared leaves them out. And a run or a
// recording that has all the other default conditions, and no twins, does not get them unasked. earlier may be nil.
func (in *inputs) conditions(earlier *plan.Setup) (config.Conditions, error) {
	c, before := in.config, cmp.Or(in.recorded, earlier)
	others := slices.DeleteFunc(slices.Clone(c.Conditions), func(condition config.Condition) bool { return condition == config.Twins })
	switch {
	case len(others) == len(c.Conditions):
	case c.TwinsByDefault && (in.ToCompare || before != nil && slices.Equal(others, before.Conditions)):
		return others, nil
	case in.ToCompare && (len(others) == 0 || in.Flags["conditions"] != ""):
		return nil, fault.Input("conditions", "gates and sweeps do not compare twins", "Give others, such as baseline or full. For twins, use toolcanary run.")
	case in.ToCompare:
		fmt.Fprintln(in.Log, "generate: twins are left out, since gates and sweeps do not compare them")
		return others, nil
	}
	return c.Conditions, nil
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
