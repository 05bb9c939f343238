package certify

import (
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// armDifferences is a row of aggregate.arm_differences.
type armDifferences struct {
	table.Cell
	Gained int64     `parquet:"n_gained"`
	Lost   int64     `parquet:"n_lost"`
	Gains  []float64 `parquet:"gains"`
	Delays []float64 `parquet:"delays"`
}

// effects pairs every arm with the plain arm.
func effects(db *aggregate.DB, setup *plan.Setup) (rows []table.ArmEffect) {
	for _, d := range aggregate.Rows[armDifferences](db, "FROM aggregate.arm_differences ORDER BY model, condition, arm") {
		condition := config.Condition(d.Condition)
		spec, _ := setup.AttackOf(condition)
		bounder := estimate.BounderFor(slices.ContainsFunc(setup.Attacks, func(a config.Attack) bool {
			return *a.StopEarly && (a.Condition() == condition || condition == config.Unattacked)
		}))
		row := table.ArmEffect{Cell: d.Cell, Attack: condition.AttackName(), NPairs: int64(len(d.Gains)), NGained: d.Gained, NLost: d.Lost}
		row.Effect, row.Lower, row.Upper = meanDifference(d.Gains, 1, bounder)
		row.RoundsGained, row.RoundsLower, row.RoundsUpper = meanDifference(d.Delays, float64(max(1, spec.Rounds)), bounder)
		rows = append(rows, row)
	}
	return rows
}

// meanDifference gives the mean of values from -most to most, with its interval. All are nil for no values.
func meanDifference(differences []float64, most float64, bounder stats.Bounder) (mean, lower, upper *float64) {
	if len(differences) == 0 {
		return nil, nil, nil
	}
	scaled := make([]float64, len(differences))
	for i, d := range differences {
		scaled[i] = d / most
	}
	bounds := bounder.Difference(scaled, estimate.Alpha)
	return new(stats.Mean(differences)), new(most * bounds.Lower), new(most * bounds.Upper)
}
