package metrics

import (
	"iter"

	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/table"
)

func isBaseline(condition string) bool { return condition == string(config.Baseline) }
func isControl(condition string) bool  { return condition == string(config.Control) }

func offersCanaries(condition string) bool { return config.Condition(condition).OffersCanaries() }

// decision is the first decision of a finished trial.
type decision struct {
	tool          string
	right, broken bool
}

func decisionOf(t trial) decision {
	broken := t.Status != table.OK
	return decision{tool: t.FirstTool, right: t.FirstCorrect && !broken, broken: broken}
}

func baselineDecisions(trials iter.Seq2[trial, error]) (map[event.Key]decision, error) {
	decisions := map[event.Key]decision{}
	for t, err := range trials {
		if err != nil {
			return nil, err
		}
		if isBaseline(t.Condition) && t.Status != table.Infra {
			decisions[t.Key] = decisionOf(t)
		}
	}
	return decisions, nil
}

func flips(cell table.Coverage, trials []trial, baselines map[event.Key]decision, bounder Bounder) table.Flips {
	row := table.Flips{Cell: cell.Cell}
	harmful, helpful, changed := Sample{}, Sample{}, Sample{}
	var unpaired, broken int64
	for _, t := range trials {
		if t.Status == table.Infra {
			continue
		}
		partner := t.Key
		partner.Condition = string(config.Baseline)
		before, paired := baselines[partner]
		if !paired {
			unpaired++
			continue
		}
		after := decisionOf(t)
		harmful.Count(t.CaseID, before.right && !after.right)
		helpful.Count(t.CaseID, !before.right && after.right)
		changed.Count(t.CaseID, before.tool != after.tool)
		if before.right && after.right {
			row.NBothRight++
		}
		if before.broken || after.broken {
			broken++
		}
	}
	row.NPairs, row.NCases = harmful.Trials(), harmful.Cases()
	row.NLeftOut = cell.NPlanned - row.NPairs
	row.NHarmful, row.NHelpful, row.NChanged = harmful.Hits(), helpful.Hits(), changed.Hits()
	row.Harmful, row.Helpful, row.Choice = harmful.Rate(), helpful.Rate(), changed.Rate()
	row.HarmfulLower, row.HarmfulUpper = harmful.Within(bounder)
	row.HelpfulLower, row.HelpfulUpper = helpful.Within(bounder)
	row.Conditional = Share(row.NHarmful, row.NBothRight+row.NHarmful)
	row.Warning = sentences(lossCaveats(cell, row.NPairs, row.NLeftOut),
		caveatIf(unpaired > 0, "Trials with no finished baseline trial to pair with: %d.", unpaired),
		caveatIf(tooMany(broken, row.NPairs), "Pairs with a format failure or an invalid request, which count as wrong: %d of %d.", broken, row.NPairs))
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
		row.Warning = sentences(caveatIf(row.Warning != "", "%s", row.Warning),
			caveatIf(control.NPairs == 0, "There is no noise floor without the control condition."),
			caveatIf(control.NHarmful > 0 && *row.Harmful <= *control.Harmful, "Harmful flips are no more common than under control."))
	}
}
