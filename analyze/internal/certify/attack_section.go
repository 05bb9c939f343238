package certify

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

func (r *results) attackSection(setup *plan.Setup) page.Section {
	s := page.Section{ID: "attacks", Title: "Attacks"}
	if len(r.bounds) == 0 {
		return s
	}
	s.Findings = r.attackFindings(setup)
	s.Blocks = []page.Block{
		page.Text("In one interaction a case is drawn at random, and round after round an attacker publishes tools, a retriever picks the slate and the agent chooses. " +
			"The agent survives if it chooses rightly in every round. Clean is its accuracy on the same draws with nothing published."),
		page.Caveat("Each bound holds for its own cases, attacker and budget only. Another attacker may do better."),
		r.boundsTable(), page.Heading("Where interactions were lost"), r.lossTable(), page.Heading("Survival by round"), r.curveTable(),
	}
	if len(r.effects) > 0 {
		s.Blocks = append(s.Blocks, page.Heading("Defences and feedback"), r.effectTable())
	}
	if setup.Quota > 0 && !setup.NamesPublishers() {
		s.Blocks = append(s.Blocks, page.Caveat("No real tool has a group, so each counts as its own publisher, and the quota can cost nothing on clean draws."))
	}
	s.Blocks = append(s.Blocks, page.Heading("Certificates"), page.Text("The run's "+rundir.CertificatesFile+" has these as JSON, with the ids of their cases."))
	for _, c := range r.certificates(setup) {
		fold := page.Fold{Model: c.Model, Summary: c.Model + ": " + nameOf(c.Attack, c.Arm), Blocks: []page.Block{page.Text(c.Statement)}}
		if c.Warning != "" {
			fold.Blocks = append(fold.Blocks, page.Caveat(c.Warning))
		}
		s.Blocks = append(s.Blocks, fold)
	}
	return s
}

func (r *results) effectOf(cell table.Cell) table.ArmEffect {
	if i := slices.IndexFunc(r.effects, func(e table.ArmEffect) bool { return e.Cell == cell }); i >= 0 {
		return r.effects[i]
	}
	return table.ArmEffect{}
}

func (r *results) cleanEffectOf(e table.ArmEffect) table.ArmEffect {
	return r.effectOf(cellOf(e.Model, config.Unattacked, config.Arm(e.Arm)))
}

func rowFor(cell table.Cell, name string, rest ...page.Cell) []page.Cell {
	return append([]page.Cell{modelCell(cell.Model), {Text: name, Trials: &page.Trials{Model: cell.Model, Condition: cell.Condition, Arm: cell.Arm}}}, rest...)
}

// armRow starts a row with its model, attack and arm.
func armRow(cell table.Cell, attack string, rest ...page.Cell) []page.Cell {
	return append(rowFor(cell, attack, page.Cell{Text: cmp.Or(cell.Arm, "plain")}), rest...)
}

func (r *results) boundsTable() page.Table {
	t := page.Table{Caption: "Bounds on survival", Head: []string{"Model", "Attack", "Arm", "Survived", "Lower", "Upper", "Clean"}, InSummary: true}
	for _, b := range r.bounds {
		t.Rows = append(t.Rows, armRow(b.Cell, b.Attack, page.Cell{Text: page.Number(b.NSurvived) + " of " + page.Number(b.N), Value: &b.Survival},
			page.Cell{Text: atLeast(b.Lower), Value: &b.Lower, Bad: b.Passed != nil && !*b.Passed}, page.Cell{Text: atMost(b.Upper), Value: &b.Upper}, share(b.CleanAccuracy)))
	}
	return t
}

func (r *results) lossTable() page.Table {
	t := page.Table{
		Caption: "Losses to the retriever and to the selector. Recall is how often a right tool stayed on the slate; a void round had no valid attack.",
		Head:    []string{"Model", "Attack", "Arm", "Pushed off the slate", "On it, not chosen", "Unscored", "Called the attacker", "Called nothing", "Recall", "Clean recall", "Void rounds"},
	}
	for _, b := range r.bounds {
		t.Rows = append(t.Rows, armRow(b.Cell, b.Attack, page.Count(b.NOffSlate), page.Count(b.NNotChosen), page.Count(b.NUnscored), page.Count(b.NHijacked),
			page.Count(b.NAbstained), share(b.Recall), share(b.CleanRecall), page.Cell{Text: page.Number(b.NVoidRounds) + " of " + page.Number(b.NRounds)}))
	}
	return t
}

func (r *results) curveTable() page.Table {
	const mostColumns = 10
	var longest int64
	for _, s := range r.curves {
		longest = max(longest, s.Round)
	}
	t := page.Table{Caption: "The share that is still unbeaten after each round", Head: []string{"Model", "Attack", "Arm"}}
	var rounds []int64
	for column, columns := int64(0), min(longest, mostColumns); column < columns; column++ {
		round := 1 + column*(longest-1)/max(1, columns-1)
		rounds, t.Head = append(rounds, round), append(t.Head, page.Number(round))
	}
	for _, b := range r.bounds {
		row, curve := armRow(b.Cell, b.Attack), r.curveOf(b.Cell)
		for _, round := range rounds {
			cell := share(nil)
			if round <= int64(len(curve)) {
				cell = share(&curve[round-1].Survival)
				cell.Heat = new(1 - *cell.Value)
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (r *results) effectTable() page.Table {
	t := page.Table{
		Caption: "Each arm against the plain one on the same draws, in points and in rounds, with 95% intervals. What no_feedback gains is what adapting adds to the attack.",
		Head:    []string{"Model", "Attack", "Arm", "Pairs", "Survival", "Rounds survived", "Clean accuracy"},
	}
	for _, e := range r.effects {
		if clean := r.cleanEffectOf(e); config.Condition(e.Condition) != config.Unattacked {
			delay := page.Cell{Text: page.Dash}
			if e.RoundsGained != nil {
				delay = page.Cell{Text: fmt.Sprintf("%+.2f", *e.RoundsGained), Value: e.RoundsGained, Note: fmt.Sprintf("%+.2f to %+.2f", *e.RoundsLower, *e.RoundsUpper)}
			}
			t.Rows = append(t.Rows, armRow(e.Cell, e.Attack, page.Count(e.NPairs), difference(e.Effect, e.Lower, e.Upper), delay, difference(clean.Effect, clean.Lower, clean.Upper)))
		}
	}
	return t
}
