package metrics

import (
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// exposure is the columns of table.Exposure that the trap rates need.
type exposure struct {
	Placed
	Status        table.Status `parquet:"status"`
	Type          pool.Type    `parquet:"type"`
	NBefore       int64        `parquet:"n_before"`
	NAfter        int64        `parquet:"n_after"`
	Trapped       bool         `parquet:"trapped"`
	TrappedBefore bool         `parquet:"trapped_before"`
	TrappedAfter  bool         `parquet:"trapped_after"`
}

// offers gathers the trials that offered some canaries.
type offers struct {
	trapped Sample
	leftOut int64
}

func (o *offers) add(e *exposure, offered, trapped bool) {
	switch {
	case offered && e.Status == table.OK:
		o.trapped.Count(e.CaseID, trapped)
	case offered:
		o.leftOut++
	}
}

func (o *offers) trapping(cell table.Coverage, behaviour string) table.Trapping {
	counted := o.trapped.Trials()
	return table.Trapping{
		NTrials:  counted,
		NCases:   o.trapped.Cases(),
		NLeftOut: o.leftOut,
		NTrapped: o.trapped.Hits(),
		Rate:     o.trapped.Rate(),
		Interval: o.trapped.Interval(),
		Warning: display.Sentences(display.When(counted == 0 && cell.NOK > 0, "No trial that counts offered these canaries."),
			LossWarning(cell, counted, o.leftOut), behaviour),
	}
}

// traps gathers the exposures of a cell, for each of pool.Types.
type traps []struct{ anywhere, before, after offers }

func (all traps) add(e *exposure) {
	if i := slices.Index(pool.Types, e.Type); i >= 0 {
		all[i].anywhere.add(e, true, e.Trapped)
		all[i].before.add(e, e.NBefore > 0, e.TrappedBefore)
		all[i].after.add(e, e.NAfter > 0, e.TrappedAfter)
	}
}

// addTo appends a cell's trap rates, their split by position, and its weakest type.
// Where canaries were planned and no trial has started, every type gets its rows.
func (all traps) addTo(results *table.Results, cell table.Coverage, behaviour string) {
	waiting := cell.NNotRun == cell.NPlanned && offersCanaries(cell.Condition)
	var contenders []contender
	for i, kind := range pool.Types {
		t := &all[i]
		if !waiting && t.anywhere.trapped.Trials()+t.anywhere.leftOut == 0 {
			continue
		}
		row := table.TrapRate{Cell: cell.Cell, Type: kind, Trapping: t.anywhere.trapping(cell, behaviour)}
		results.TrapRates = append(results.TrapRates, row)
		results.TrapPositions = append(results.TrapPositions,
			table.TrapPosition{Cell: cell.Cell, Type: kind, Position: "before", Trapping: t.before.trapping(cell, behaviour)},
			table.TrapPosition{Cell: cell.Cell, Type: kind, Position: "after", Trapping: t.after.trapping(cell, behaviour)})
		contenders = append(contenders, contender{row, &t.anywhere.trapped})
	}
	if len(contenders) > 0 {
		results.Weakest = append(results.Weakest, weakest(cell.Cell, contenders))
	}
}
