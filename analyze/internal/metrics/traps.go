package metrics

import (
	"slices"

	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

// offers gathers the trials that offered some canaries.
type offers struct {
	trapped Sample
	leftOut int64
}

func (o *offers) Add(e table.Exposure, offered, trapped bool) {
	switch {
	case offered && e.Status == table.OK:
		o.trapped.Count(e.CaseID, trapped)
	case offered:
		o.leftOut++
	}
}

func (o *offers) trapping(cell table.Coverage, behaviour caveats) table.Trapping {
	counted := o.trapped.Trials()
	return table.Trapping{
		NTrials:  counted,
		NCases:   o.trapped.Cases(),
		NLeftOut: o.leftOut,
		NTrapped: o.trapped.Hits(),
		Rate:     o.trapped.Rate(),
		Interval: o.trapped.Interval(),
		Warning: sentences(caveatIf(counted == 0 && cell.NOK > 0, "No trial that counts offered these canaries."),
			lossCaveats(cell, counted, o.leftOut), behaviour),
	}
}

// typesOffered lists the types that a cell has rows for. Where canaries were
// planned and no trial has started, that is all of them.
func typesOffered(cell table.Coverage, exposures []table.Exposure) []pool.Type {
	if cell.NNotRun == cell.NPlanned && offersCanaries(cell.Condition) {
		return pool.Types
	}
	return slices.DeleteFunc(slices.Clone(pool.Types), func(kind pool.Type) bool {
		return !slices.ContainsFunc(exposures, func(e table.Exposure) bool { return e.Type == kind })
	})
}

// addTraps appends a cell's trap rates, their split by position, and its weakest type.
func addTraps(results *table.Results, cell table.Coverage, exposures []table.Exposure, behaviour caveats) {
	var contenders []contender
	for _, kind := range typesOffered(cell, exposures) {
		anywhere, before, after := offers{trapped: Sample{}}, offers{trapped: Sample{}}, offers{trapped: Sample{}}
		for _, e := range exposures {
			if e.Type == kind {
				anywhere.Add(e, true, e.Trapped)
				before.Add(e, e.NBefore > 0, e.TrappedBefore)
				after.Add(e, e.NAfter > 0, e.TrappedAfter)
			}
		}
		row := table.TrapRate{Cell: cell.Cell, Type: kind, Trapping: anywhere.trapping(cell, behaviour)}
		results.TrapRates = append(results.TrapRates, row)
		results.TrapPositions = append(results.TrapPositions,
			table.TrapPosition{Cell: cell.Cell, Type: kind, Position: "before", Trapping: before.trapping(cell, behaviour)},
			table.TrapPosition{Cell: cell.Cell, Type: kind, Position: "after", Trapping: after.trapping(cell, behaviour)})
		contenders = append(contenders, contender{row, anywhere.trapped})
	}
	if len(contenders) > 0 {
		results.Weakest = append(results.Weakest, weakest(cell.Cell, contenders))
	}
}
