package certify

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
)

func TestFindingsDoNotRepeatTheTable(t *testing.T) {
	setup := &plan.Setup{}
	setup.Models, setup.Defences = []config.Model{{Name: "m"}}, []config.Defence{config.Dedupe, config.Quota, config.Strip}
	var r results
	for i, name := range []string{"abstain", "rival"} {
		for _, arm := range setup.ArmsOf(config.Attack{}) {
			r.bounds = append(r.bounds, table.Bound{
				Cell: cellOf("m", config.Condition("attack_"+name), arm), Attack: name,
				Budget: 100, Fates: table.Fates{N: 100, NUnscored: 1, Survival: 0.5 - 0.25*float64(i)}, Lower: 0.125, Upper: 0.75, Confidence: 0.95,
			})
		}
	}
	effect := func(name string, arm config.Arm, change, rounds float64) table.ArmEffect {
		return table.ArmEffect{
			Cell: cellOf("m", config.Condition("attack_"+name), arm), Attack: name,
			Effect: &change, Lower: new(change - 0.1), Upper: new(change + 0.1), RoundsGained: &rounds, RoundsLower: new(rounds - 1),
		}
	}
	r.effects = []table.ArmEffect{
		effect("abstain", "dedupe", 0.05, 2), effect("rival", "dedupe", 0.3, 2), effect("none", "dedupe", -0.02, 0),
		effect("rival", "quota", 0.05, 0.5), effect("none", "quota", 0, 0), effect("rival", "strip", 0, 0), effect("none", "strip", -0.2, 0),
	}
	var got []string
	for _, finding := range r.attackFindings(setup) {
		got = append(got, finding.Text)
	}
	if diff := cmp.Diff([]string{
		"Under rival, which it survived least often, survival is at least 12.5% and at most 75.0%, each at 95% confidence, for this attacker only. " +
			"Interactions that could not be scored, which widen the bounds: 8 of 800.",
		"The defence dedupe raises survival (rival +30.0 points) and delays the loss (abstain +2.0 rounds) and changes clean accuracy by −2.0 points (−12.0 to +8.0).",
		"The defence strip changes clean accuracy by −20.0 points (−30.0 to −10.0).",
		"Not shown to help: quota.",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestABlockingBoundThatFailsIsUrgent(t *testing.T) {
	setup := &plan.Setup{}
	setup.Models = []config.Model{{Name: "m"}}
	r := results{bounds: []table.Bound{{Cell: cellOf("m", "attack_rival", ""), Attack: "rival", Upper: 0.5, Threshold: new(0.9), Answer: table.Below, Passed: new(false)}}}
	const want = "Under rival, survival is at most 50.0%, below the threshold of 90%."
	if got := r.attackFindings(setup); len(got) != 2 || got[0].Urgent || !got[1].Urgent || got[1].Text != want {
		t.Errorf("the findings are %+v", got)
	}
}
