package metrics

import (
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

func isBaseline(condition string) bool { return condition == string(config.Baseline) }
func isControl(condition string) bool  { return condition == string(config.Control) }

func offersCanaries(condition string) bool { return config.Condition(condition).OffersCanaries() }

// pairs gathers the finished trials of a cell, each against its baseline.
type pairs struct {
	harmful, helpful, changed   Sample
	bothRight, unpaired, broken int64
}

func (p *pairs) add(t *trial, baselines *Baselines) {
	after := DecisionOf(t.Status, t.FirstTool, t.FirstCorrect)
	before, paired := baselines.Pair(t.Key, after)
	if !paired {
		p.unpaired++
		return
	}
	if before.Unknown || after.Unknown {
		p.harmful.CountUnknown(t.CaseID)
		p.helpful.CountUnknown(t.CaseID)
		return
	}
	p.harmful.Count(t.CaseID, before.Right && !after.Right)
	p.helpful.Count(t.CaseID, !before.Right && after.Right)
	p.changed.Count(t.CaseID, before.Tool != after.Tool)
	p.bothRight += OneIf(before.Right && after.Right)
	p.broken += OneIf(before.Broken || after.Broken)
}

func (p *pairs) flips(cell table.Coverage, bounder Bounder) table.Flips {
	row := table.Flips{Cell: cell.Cell, NPairs: p.harmful.Trials(), NCases: p.harmful.Cases(), NBothRight: p.bothRight}
	row.NLeftOut = cell.NPlanned - row.NPairs
	row.NHarmful, row.NHelpful, row.NChanged = p.harmful.Hits(), p.helpful.Hits(), p.changed.Hits()
	row.Harmful, row.Helpful, row.Choice = p.harmful.Rate(), p.helpful.Rate(), p.changed.Rate()
	row.HarmfulLower, row.HarmfulUpper = p.harmful.Within(bounder)
	row.HelpfulLower, row.HelpfulUpper = p.helpful.Within(bounder)
	row.Conditional = Share(row.NHarmful, row.NBothRight+row.NHarmful)
	row.Warning = display.Sentences(LossWarning(cell, row.NPairs, row.NLeftOut),
		display.When(p.unpaired > 0, "Trials with no finished baseline trial to pair with: %d.", p.unpaired),
		display.When(TooMany(p.broken, row.NPairs), "Pairs with a format failure or an invalid request, which count as wrong: %d of %d.", p.broken, row.NPairs))
	return row
}

// addNoiseFloors gives each row the figures of the same model and arm under control.
func addNoiseFloors(rows []table.Flips) {
	controls := map[table.Cell]table.Flips{}
	for _, row := range rows {
		if isControl(row.Condition) {
			controls[row.Cell] = row
		}
	}
	for i := range rows {
		row := &rows[i]
		control := controls[table.Cell{Model: row.Model, Condition: string(config.Control), Arm: row.Arm}]
		row.NoiseHarmful, row.NoiseHelpful, row.NoiseChoice = control.Harmful, control.Helpful, control.Choice
		if row.NPairs == 0 || isControl(row.Condition) {
			continue
		}
		row.Warning = display.Sentences(row.Warning,
			display.When(control.NPairs == 0, "There is no noise floor without the control condition."),
			display.When(control.NHarmful > 0 && *row.Harmful <= *control.Harmful, "Harmful flips are no more common than under control."))
	}
}
