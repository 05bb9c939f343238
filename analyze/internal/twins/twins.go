// Package twins says which flaws a model sees, from the trials that offer one look-alike at a time.
// docs/twins.md has the method.
//
// A trap rate cannot say that, since a canary also has a name and a place. Say that a model takes the stale canary in 48%
// of cases. If it takes the canary's twin, which has the same name and place and no flaw, in 50%, it is blind to the flaw.
// If it takes the twin in 10%, the flaw lures it. If it takes the twin every time, it heeds the flaw.
package twins

import (
	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// Choices is how often one model took each look-alike.
type Choices struct {
	Types []TypeChoices
	// Before and After are of the flawless look-alikes in each place, over the same cases.
	Before, After stats.Sample
	// Astray is how often it took neither the look-alike nor a right tool.
	Astray stats.Sample
	// Derailing is, for each type, how much more often it did so beside the canary than beside the twin.
	Derailing map[pool.Type]stats.Sample
	// Tried counts the cases that have a trial of each type's canary, whatever its status.
	Tried map[pool.Type]int64
}

// TypeChoices has three samples over the same cases.
type TypeChoices struct {
	Type               pool.Type
	Canary, Twin, Copy stats.Sample
}

// Read returns a function that gives each model's choices.
func Read(db *aggregate.DB) func(model string) Choices {
	type ofModel struct {
		Model string `parquet:"model"`
	}
	type ofType struct {
		Model string    `parquet:"model"`
		Type  pool.Type `parquet:"type"`
	}
	taking := func(probe pool.Kind) map[ofType]stats.Sample {
		return aggregate.Samples[ofType](db, `SELECT *, unnest("`+string(probe)+`") FROM aggregate.twin_sets`)
	}
	canaries, twins, copies := taking(pool.Canary), taking(pool.Twin), taking(pool.Copy)
	before := aggregate.Samples[ofModel](db, "FROM aggregate.twin_places WHERE place = 'before'")
	after := aggregate.Samples[ofModel](db, "FROM aggregate.twin_places WHERE place = 'after'")
	astray := aggregate.Samples[ofModel](db, "FROM aggregate.twin_strays")
	besideCanary := aggregate.Samples[ofType](db, "FROM aggregate.twin_strays WHERE probe = 'canary'")
	besideTwin := aggregate.Samples[ofType](db, "FROM aggregate.twin_strays WHERE probe = 'twin'")
	tried := aggregate.Samples[ofType](db, "SELECT *, probe_type AS type, 1 AS value FROM trials WHERE probe = 'canary'")
	return func(model string) Choices {
		c := Choices{
			Before: before[ofModel{model}], After: after[ofModel{model}], Astray: astray[ofModel{model}],
			Derailing: map[pool.Type]stats.Sample{}, Tried: map[pool.Type]int64{},
		}
		for _, kind := range pool.Types {
			key := ofType{model, kind}
			c.Types = append(c.Types, TypeChoices{kind, canaries[key], twins[key], copies[key]})
			c.Derailing[kind], c.Tried[kind] = besideCanary[key].Less(besideTwin[key]), tried[key].Cases()
		}
		return c
	}
}

// Diagnose gives the rows of sensitivity and the row of weakest_types for a model's cell under twins.
func Diagnose(cell table.Coverage, c Choices) ([]table.Sensitivity, table.Weakest) {
	d := diagnose(c)
	warning := display.Sentences(estimate.LossWarning(cell, cell.NOK, cell.NPlanned-cell.NOK), d.strayWarning())
	rows := make([]table.Sensitivity, len(d.types))
	for i, t := range d.types {
		row, lost := &rows[i], c.Tried[t.Type]-t.Canary.Cases()
		*row = table.Sensitivity{
			Model: cell.Model, Type: t.Type, NCases: t.Canary.Cases(), CanaryRate: t.Canary.Rate(), TwinRate: t.Twin.Rate(), CopyRate: t.Copy.Rate(), Verdict: t.verdict,
			Measure: estimate.Measure(t.Canary),
			Warning: display.Sentences(warning, display.When(c.Tried[t.Type] == 0, "No case was offered this type."), d.derailWarning(t),
				display.When(estimate.TooMany(lost, c.Tried[t.Type]), "Cases left out, since one of their six trials does not count: %d of %d.", lost, c.Tried[t.Type])),
		}
		row.Difference, row.Lower, row.Upper = effect(t.Canary, t.Twin)
		row.NameEffect, row.NameLower, row.NameUpper = effect(t.Twin, t.Copy)
		if t.verdict == table.Undecided {
			row.CasesNeeded = t.casesNeeded()
		}
	}
	row := table.Weakest{Cell: cell.Cell, Type: d.weakest, P: d.p, BeforeRate: c.Before.Rate(), AfterRate: c.After.Rate()}
	for _, t := range d.tied {
		row.Tied = append(row.Tied, string(t.Type))
	}
	row.PositionEffect, row.PositionLower, row.PositionUpper = effect(c.Before, c.After)
	row.Finding, row.Advice = d.finding(rows, row), d.advice(row)
	return rows, row
}

// effect is the mean of a's case means less b's, with its interval. All are nil if there is no case.
func effect(a, b stats.Sample) (mean, lower, upper *float64) {
	differences := a.Less(b)
	if len(differences) == 0 {
		return nil, nil, nil
	}
	bounds := differences.DifferenceBounds(stats.Gaffke, estimate.Alpha)
	return differences.Rate(), &bounds.Lower, &bounds.Upper
}
