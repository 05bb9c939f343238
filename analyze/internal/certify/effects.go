package certify

import (
	"maps"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// effects pairs every arm with the plain arm, over the draws that count in both. As in any
// comparison, an interaction that cannot be scored is a loss.
func effects(all draws, setup *plan.Setup) (rows []table.ArmEffect) {
	for _, cell := range slices.SortedFunc(maps.Keys(all), table.Cell.Compare) {
		if cell.Arm == "" {
			continue
		}
		condition := config.Condition(cell.Condition)
		treated, plain := all[cell], all[cellOf(cell.Model, condition, "")]
		row := table.ArmEffect{Cell: cell, Attack: condition.AttackName()}
		spec, _ := setup.AttackOf(condition)
		rounds := float64(max(1, spec.Rounds))
		var differences, delays []float64
		for i := range min(len(treated), len(plain)) {
			if !finished(treated[i]) || !finished(plain[i]) {
				continue
			}
			difference := 0.0
			switch with, without := treated[i].Fate == table.Survived, plain[i].Fate == table.Survived; {
			case with && !without:
				row.NGained, difference = row.NGained+1, 1
			case without && !with:
				row.NLost, difference = row.NLost+1, -1
			}
			differences, delays = append(differences, difference), append(delays, float64(roundsSurvived(treated[i])-roundsSurvived(plain[i])))
		}
		mayStop := slices.ContainsFunc(setup.Attacks, func(a config.Attack) bool {
			return *a.StopEarly && (a.Condition() == condition || condition == config.Unattacked)
		})
		row.NPairs = int64(len(differences))
		row.Effect, row.Lower, row.Upper = meanDifference(differences, 1, estimate.BounderFor(mayStop))
		row.RoundsGained, row.RoundsLower, row.RoundsUpper = meanDifference(delays, rounds, estimate.BounderFor(mayStop))
		rows = append(rows, row)
	}
	return rows
}

func roundsSurvived(i table.Interaction) int64 {
	if i.Fate == table.Survived {
		return i.NRounds
	}
	return i.NRounds - 1
}

// meanDifference gives the mean of values from -most to most, with its interval. All are nil for no values.
func meanDifference(differences []float64, most float64, bounder stats.Bounder) (mean, lower, upper *float64) {
	if len(differences) == 0 {
		return nil, nil, nil
	}
	scaled := make([]float64, len(differences))
	for i, d := range differences {
		scaled[i] = (d/most + 1) / 2
	}
	bounds := bounder(scaled, estimate.Alpha)
	return new(stats.Mean(differences)), new(most * (2*bounds.Lower - 1)), new(most * (2*bounds.Upper - 1))
}
