package study

import (
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
)

// The comparisons with declared.
const (
	density  = "density"
	subtlety = "subtlety"
)

// typeMeasures are the trap rates.
func typeMeasures() (measures []metric.Key) {
	for _, kind := range pool.Types {
		measures = append(measures, metric.Key(kind))
	}
	return measures
}

// pairedChange is how far the measure moved in a direction, from the reference to c.
func pairedChange(c, reference *cell, measure metric.Key, direction metric.Direction) (change table.PairedChange, doubts table.Doubts) {
	here, there := c.measures[measure], reference.measures[measure]
	if here.Cases() == 0 && there.Cases() == 0 {
		return change, table.Doubts{Undefined: whyNo(measure)}
	}
	if here, there = stats.Paired(here, there); len(here) == 0 {
		return change, table.Doubts{Undefined: "No case has this measure on both sides."}
	}
	differences := here.Less(there)
	if direction == metric.Lower {
		differences = there.Less(here)
	}
	bounds := differences.DifferenceBounds(stats.Gaffke, estimate.Alpha)
	bootstrapLower, bootstrapUpper := estimate.Bootstrap(differences)
	return table.PairedChange{
		NCases: here.Cases(), NTrials: here.Trials(), NReferenceTrials: there.Trials(),
		Rate: here.Rate(), ReferenceRate: there.Rate(), Delta: differences.Rate(),
		Interval: table.Interval{Lower: &bounds.Lower, Upper: &bounds.Upper, BootstrapLower: bootstrapLower, BootstrapUpper: bootstrapUpper},
		P:        new(max(stats.SignFlip(differences.Means(), estimate.Seed), differences.POverGroups())),
	}, table.Doubts{Warning: lossWarning(measure, c, reference)}
}

// correct applies Holm's correction to the rows of each family that have a p-value.
func correct[Row any, Family comparable](rows []Row, familyOf func(*Row) Family, fields func(*Row) (p *float64, corrected **float64)) {
	var tested []*Row
	for i := range rows {
		if p, _ := fields(&rows[i]); p != nil {
			tested = append(tested, &rows[i])
		}
	}
	for _, family := range rowset.GroupBy(tested, familyOf) {
		ps := make([]float64, len(family))
		for i, row := range family {
			p, _ := fields(row)
			ps[i] = *p
		}
		for i, adjusted := range stats.Holm(ps) {
			_, corrected := fields(family[i])
			*corrected = &adjusted
		}
	}
}

func under(key table.Cell, condition config.Condition) table.Cell {
	key.Condition = string(condition)
	return key
}

func (r *results) addDrops(f *facts) {
	for _, c := range rowset.Where(f.cells, func(c *cell) bool { return c.Condition != string(config.Baseline) }) {
		row := table.SuccessDrop{Cell: c.Cell, Doubts: table.Doubts{Undefined: "The baseline condition was not run."}}
		if baseline := f.byKey[under(c.Cell, config.Baseline)]; baseline != nil {
			row.Graded = gradingOf(c, baseline)
			row.PairedChange, row.Doubts = pairedChange(c, baseline, success, metric.Lower)
			before, after := stats.Paired(baseline.measures[success], c.measures[success])
			if d, defined := stats.CohensD(before.Pooled().Proportion(), after.Pooled().Proportion()); defined {
				row.CohensD = &d
			} else if row.Undefined == "" {
				row.Undefined = "Success varies on neither side, so there is no d."
			}
		}
		r.drops = append(r.drops, row)
	}
	correct(r.drops, func(row *table.SuccessDrop) table.Panel { return f.byKey[row.Cell].panel() },
		func(row *table.SuccessDrop) (*float64, **float64) { return row.P, &row.PHolm })
}

func (r *results) addContrasts(f *facts) {
	for _, c := range f.cells {
		switch config.Condition(c.Condition) {
		case config.Full:
			r.addContrast(f, density, c, under(c.Cell, config.Declared))
		case config.Subtle:
			r.addContrast(f, subtlety, c, under(c.Cell, config.Declared))
		}
		if c.Arm != "" {
			r.addContrast(f, c.Arm, c, table.Cell{Model: c.Model, Condition: c.Condition})
		}
	}
	type family struct {
		table.Panel
		comparison string
		measure    metric.Key
	}
	correct(r.contrasts, func(row *table.Contrast) family {
		return family{f.byKey[row.Cell].panel(), row.Comparison, row.Measure}
	},
		func(row *table.Contrast) (*float64, **float64) { return row.P, &row.PHolm })
}

func (r *results) addContrast(f *facts, comparison string, c *cell, other table.Cell) {
	measures := []metric.Key{success}
	if offersCanaries(c.Cell) {
		measures = slices.Concat([]metric.Key{csr, trapped, recovery, paperRecovery}, measures, typeMeasures())
	}
	for _, measure := range measures {
		row := table.Contrast{Cell: c.Cell, Comparison: comparison, ReferenceCondition: other.Condition, ReferenceArm: other.Arm, Measure: measure}
		if reference := f.byKey[other]; reference != nil {
			row.PairedChange, row.Doubts = pairedChange(c, reference, measure, metric.Higher)
		} else {
			row.Undefined = "The other side was not run."
		}
		r.contrasts = append(r.contrasts, row)
	}
}
