package certify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
)

// attackFindings says of each model what the table of bounds does not: its worst attack, the answers to thresholds, and what each defence is worth.
func (r *results) attackFindings(setup *plan.Setup) (findings []page.Finding) {
	for _, model := range setup.Models {
		bounds := slices.DeleteFunc(slices.Clone(r.bounds), func(b table.Bound) bool { return b.Model != model.Name })
		if len(bounds) == 0 {
			continue
		}
		findings = append(findings, page.Finding{Model: model.Name, Text: overall(bounds)})
		for _, b := range bounds {
			a, _ := setup.AttackOf(config.Condition(b.Condition))
			if text := ofArm(b, a, setup.SlateSize()); text != "" {
				findings = append(findings, page.Finding{Model: model.Name, Urgent: b.Passed != nil && !*b.Passed, Text: text})
			}
		}
		for _, text := range r.ofDefences(model.Name, setup.Defences) {
			findings = append(findings, page.Finding{Model: model.Name, Text: text})
		}
	}
	return findings
}

// overall names the attack that one model survived least with no defence, and sums the losses of all its arms.
func overall(bounds []table.Bound) string {
	plain := slices.DeleteFunc(slices.Clone(bounds), func(b table.Bound) bool { return b.Arm != "" })
	worst := slices.MinFunc(plain, func(a, b table.Bound) int {
		return cmp.Or(cmp.Compare(a.Survival, b.Survival), cmp.Compare(a.Upper, b.Upper))
	})
	opening := "Under " + worst.Attack + ","
	if len(plain) > 1 {
		opening += " which it survived least often,"
	}
	total := table.Bound{Play: table.Play{CleanAccuracy: worst.CleanAccuracy}}
	for _, b := range bounds {
		total.N, total.NUnscored, total.NUnfinished = total.N+b.N, total.NUnscored+b.NUnscored, total.NUnfinished+b.NUnfinished
	}
	return strings.Join(append([]string{fmt.Sprintf("%s survival is at least %s and at most %s, each at %s confidence, for this attacker only.",
		opening, atLeast(worst.Lower), atMost(worst.Upper), level(worst.Confidence))}, scoringWarnings(total)...), " ")
}

// ofArm speaks of a plain or blocking arm that has a question or a weak attacker, and of any whose certificate shows little.
func ofArm(b table.Bound, a config.Attack, slate int) string {
	if b.Arm != "" && b.Passed == nil && !showsLittle(b) {
		return ""
	}
	var said sentences
	if b.Threshold != nil {
		said = append(said, verdict(b)+".")
	}
	said.addIf(b.N < b.Budget && b.NUnfinished == 0 && b.Answer != table.Open, "It stopped after %s of %s.", page.Number(b.N), page.Counted(b.Budget, "interaction"))
	if said = append(said, attackerWarnings(b, a, slate)...); said == nil {
		return ""
	}
	text := strings.Join(said, " ")
	return "Under " + nameOf(b.Attack, b.Arm) + ", " + strings.ToLower(text[:1]) + text[1:]
}

// ofDefences has a sentence for each defence that is shown to help or to cost, and one for the rest.
func (r *results) ofDefences(model string, defences []config.Defence) (said sentences) {
	var idle []string
	for _, defence := range defences {
		var raised, delayed []string
		for _, e := range r.effects {
			switch {
			case e.Model != model || e.Arm != string(defence) || e.Effect == nil || config.Condition(e.Condition) == config.Unattacked:
			case *e.Lower > 0:
				raised = append(raised, e.Attack+" "+page.Points(e.Effect))
			case *e.RoundsLower > 0:
				delayed = append(delayed, fmt.Sprintf("%s %+.1f", e.Attack, *e.RoundsGained))
			}
		}
		var does sentences
		does.addIf(raised != nil, "raises survival (%s points)", strings.Join(raised, ", "))
		does.addIf(delayed != nil, "delays the loss (%s rounds)", strings.Join(delayed, ", "))
		clean := r.effectOf(cellOf(model, config.Unattacked, config.Arm(defence)))
		if does == nil && (clean.Upper == nil || *clean.Upper >= 0) {
			idle = append(idle, string(defence))
			continue
		}
		if cost := difference(clean.Effect, clean.Lower, clean.Upper); cost.Value != nil {
			does = append(does, fmt.Sprintf("changes clean accuracy by %s points (%s)", cost.Text, cost.Note))
		}
		said = append(said, "The defence "+string(defence)+" "+strings.Join(does, " and ")+".")
	}
	said.addIf(idle != nil, "Not shown to help: %s.", strings.Join(idle, ", "))
	return said
}
