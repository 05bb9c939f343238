package certify

import (
	"slices"
	"strings"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/stopping"
)

// draws holds the interactions that count, by cell and draw. One that was never run is Unfinished.
type draws map[table.Cell][]table.Interaction

func cellOf(model string, condition config.Condition, arm config.Arm) table.Cell {
	return table.Cell{Model: model, Condition: string(condition), Arm: string(arm)}
}

// readDraws leaves out what an earlier plan drew, and what lies past an early stop.
func readDraws(dir *rundir.Dir, setup *plan.Setup) (draws, error) {
	stops, err := table.Stops.Read(dir)
	if err != nil {
		return nil, err
	}
	all := draws{}
	for _, model := range setup.Models {
		for batch, n := range setup.TrialsByBatch() {
			if batch.Condition.IsInteraction() {
				all[cellOf(model.Name, batch.Condition, batch.Arm)] = slices.Repeat([]table.Interaction{{Fate: table.Unfinished}}, n)
			}
		}
	}
	planned := setup.NewProgress()
	for row, err := range table.Interactions.Rows(dir) {
		if err != nil {
			return nil, err
		}
		if planned.Planned(row.Key) {
			all[table.CellOf(row.Key)][row.Repeat] = row
		}
	}
	for _, stop := range stops {
		if drawn, isAttack := all[stop.Cell]; isAttack {
			all[stop.Cell] = drawn[:stop.N]
		}
	}
	return all, nil
}

func (r *results) addAttacks(dir *rundir.Dir, setup *plan.Setup) error {
	if len(setup.Attacks) == 0 {
		return nil
	}
	all, err := readDraws(dir, setup)
	if err != nil {
		return err
	}
	for _, model := range setup.Models {
		for _, a := range setup.Attacks {
			for _, arm := range setup.ArmsOf(a) {
				cell := cellOf(model.Name, a.Condition(), arm)
				clean := all[cellOf(model.Name, config.Unattacked, config.Arm(arm.Defence()))][:len(all[cell])]
				row := bound(cell, a, all[cell], clean)
				row.Warning = strings.Join(slices.Concat(attackerWarnings(row, a, setup.SlateSize()), scoringWarnings(row)), " ")
				r.bounds, r.curves = append(r.bounds, row), append(r.curves, curve(cell, a, all[cell])...)
			}
		}
	}
	r.effects = effects(all, setup)
	slices.SortFunc(r.bounds, func(a, b table.Bound) int { return a.Compare(b.Cell) })
	slices.SortStableFunc(r.curves, func(a, b table.Survival) int { return a.Compare(b.Cell) })
	return nil
}

func count(drawn []table.Interaction, is func(table.Interaction) bool) (n int64) {
	for _, i := range drawn {
		if is(i) {
			n++
		}
	}
	return n
}

func withFate(fate table.Fate) func(table.Interaction) bool {
	return func(i table.Interaction) bool { return i.Fate == fate }
}

func finished(i table.Interaction) bool { return i.Fate != table.Unfinished }

func recall(drawn []table.Interaction) *float64 {
	return estimate.Share(count(drawn, func(i table.Interaction) bool { return finished(i) && i.Recalled }), count(drawn, finished))
}

// fatesAfter gives the fates that the interactions would have had with so many rounds.
func fatesAfter(rounds int, drawn []table.Interaction) []table.Fate {
	fates := make([]table.Fate, len(drawn))
	for i, d := range drawn {
		if fates[i] = d.Fate; finished(d) && d.NRounds > int64(rounds) {
			fates[i] = table.Survived
		}
	}
	return fates
}

func bound(cell table.Cell, a config.Attack, drawn, clean []table.Interaction) table.Bound {
	bounds := stopping.Bounds(a, fatesAfter(a.Rounds, drawn))
	row := table.Bound{
		Cell: cell, Attack: a.Name, Family: string(a.Family), Budget: int64(a.Interactions), N: int64(len(drawn)),
		NSurvived: count(drawn, withFate(table.Survived)), NOffSlate: count(drawn, withFate(table.OffSlate)),
		NNotChosen: count(drawn, withFate(table.NotChosen)), NUnfinished: count(drawn, withFate(table.Unfinished)),
		Lower: bounds.Lower, Upper: bounds.Upper, Confidence: a.Confidence, Method: stopping.MethodOf(a),
		CleanAccuracy: estimate.Share(count(clean, withFate(table.Survived)), count(clean, finished)), Recall: recall(drawn), CleanRecall: recall(clean),
		NHijacked: count(drawn, func(i table.Interaction) bool { return i.Hijacked }), NAbstained: count(drawn, func(i table.Interaction) bool { return i.Abstained }),
	}
	row.NUnscored, row.Survival = row.N-row.NSurvived-row.NOffSlate-row.NNotChosen, float64(row.NSurvived)/float64(row.N)
	for _, d := range drawn {
		if finished(d) {
			row.NRounds, row.NVoidRounds = row.NRounds+d.NRounds, row.NVoidRounds+d.NVoidRounds
		}
	}
	if a.Threshold > 0 {
		row.Threshold = &a.Threshold
	}
	if a.Threshold > 0 || a.Width > 0 {
		row.Answer = stopping.Answer(a.Question, bounds)
	}
	if a.Blocking && cell.Arm == string(a.DefendedBy) {
		row.Passed = new(row.Answer == table.Above && !showsLittle(row))
	}
	return row
}

func showsLittle(b table.Bound) bool { return 2*b.NVoidRounds > b.NRounds }

func curve(cell table.Cell, a config.Attack, drawn []table.Interaction) (rows []table.Survival) {
	for round := 1; round <= a.Rounds; round++ {
		fates := fatesAfter(round, drawn)
		bounds := stopping.Bounds(a, fates)
		survived := int64(len(slices.DeleteFunc(fates, func(f table.Fate) bool { return f != table.Survived })))
		rows = append(rows, table.Survival{
			Cell: cell, Attack: a.Name, Round: int64(round), N: int64(len(drawn)), NSurvived: survived,
			Survival: float64(survived) / float64(len(drawn)), Lower: bounds.Lower, Upper: bounds.Upper,
		})
	}
	return rows
}
