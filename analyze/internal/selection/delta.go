package selection

import (
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// changes is a row of aggregate.variant_changes.
type changes struct {
	Pairs              int64   `parquet:"n_pairs"`
	Unknown            int64   `parquet:"n_unknown"`
	Measured           int64   `parquet:"n_measured"`
	NRight             int64   `parquet:"n_right"`
	NReferenceRight    int64   `parquet:"n_reference_right"`
	Right              float64 `parquet:"total_right"`
	ReferenceRight     float64 `parquet:"total_reference_right"`
	Error              float64 `parquet:"total_error"`
	UnrelatedError     float64 `parquet:"unrelated_error"`
	Harmful            int64   `parquet:"n_harmful"`
	Forbidden          int64   `parquet:"n_forbidden"`
	ReferenceForbidden int64   `parquet:"n_reference_forbidden"`
	UnrelatedChange    float64 `parquet:"unrelated_change"`
	UnrelatedPairs     int64   `parquet:"n_unrelated_pairs"`
	UnrelatedUnknown   int64   `parquet:"n_unrelated_unknown"`
}

// deltas has a row for each split of a variant.
func (a *analysis) deltas() (rows []table.DistractorDelta) {
	variants := rowset.Where(a.splits, func(s split) bool {
		_, isVariant := config.Condition(s.Condition).Variant()
		return isVariant && s.Condition != string(config.TargetOnly)
	})
	if variants == nil {
		return nil
	}
	all := perCase[changes](a, "FROM aggregate.variant_changes")
	for _, s := range variants {
		rows = append(rows, s.delta(all[s.Split]))
	}
	return rows
}

func (s split) delta(cases []ofCase[changes]) table.DistractorDelta {
	here := sampleOf(cases, func(c changes) stats.Tally { return stats.Tally{Total: c.Right, N: c.Pairs} })
	there := sampleOf(cases, func(c changes) stats.Tally { return stats.Tally{Total: c.ReferenceRight, N: c.Pairs} })
	changed := sampleOf(cases, func(c changes) stats.Tally {
		return stats.Tally{Total: c.Right - c.ReferenceRight, N: c.Pairs, Unknown: c.Unknown, Measured: c.Measured, Error: c.Error}
	})
	bySize := sampleOf(cases, func(c changes) stats.Tally {
		return stats.Tally{Total: c.UnrelatedChange, N: c.UnrelatedPairs, Unknown: c.UnrelatedUnknown, Measured: c.Measured, Error: c.UnrelatedError}
	})
	row := table.DistractorDelta{
		Split: s.Split, Reference: string(config.Condition(s.Condition).Reference()), NPairs: here.Trials(), NCases: here.Cases(), NLeftOut: s.all - here.Trials(),
		Accuracy: here.Rate(), ReferenceAccuracy: there.Rate(), NUnrelatedPairs: bySize.Trials(), Measure: estimate.Measure(changed),
	}
	for _, c := range cases {
		row.NHarmful, row.NForbidden, row.NReferenceForbidden = row.NHarmful+c.Row.Harmful, row.NForbidden+c.Row.Forbidden, row.NReferenceForbidden+c.Row.ReferenceForbidden
		row.NHelpful += c.Row.Harmful + c.Row.NRight - c.Row.NReferenceRight
	}
	row.Delta, row.Lower, row.Upper = meanChange(changed)
	row.UnrelatedDelta, row.UnrelatedLower, row.UnrelatedUpper = meanChange(bySize)
	row.Warning = estimate.LossWarning(s.coverage, row.NPairs, row.NLeftOut)
	if row.NPairs == 0 && s.coverage.NOK > 0 {
		row.Warning = "No trial has a finished one under " + row.Reference + " to pair with."
	}
	return row
}

func meanChange(differences stats.Sample) (mean, lower, upper *float64) {
	if differences.Cases() == 0 {
		return nil, nil, nil
	}
	change, bounds := differences.MeanDifference(estimate.Alpha)
	return &change, &bounds.Lower, &bounds.Upper
}
