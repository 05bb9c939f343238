package canaries

import (
	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// CellType is the key of a trap rate.
type CellType struct {
	table.Cell
	Type pool.Type `parquet:"type"`
}

type cellTypePosition struct {
	CellType
	Position string `parquet:"position"`
}

// trapsLeftOut is a row of aggregate.traps_left_out.
type trapsLeftOut struct {
	Anywhere int64 `parquet:"n_anywhere"`
	Before   int64 `parquet:"n_before"`
	After    int64 `parquet:"n_after"`
}

// traps is what the exposures give for all the trap rates.
type traps struct {
	anywhere, onTarget             map[CellType]stats.Sample
	byPosition, onTargetByPosition map[cellTypePosition]stats.Sample
	leftOut                        map[CellType]trapsLeftOut
}

func readTraps(db *aggregate.DB) traps {
	return traps{
		anywhere:           aggregate.Samples[CellType](db, "FROM metric.trap_rate"),
		byPosition:         aggregate.Samples[cellTypePosition](db, "FROM aggregate.trap_positions"),
		onTarget:           aggregate.Samples[CellType](db, "FROM metric.on_target_rate"),
		onTargetByPosition: aggregate.Samples[cellTypePosition](db, "FROM aggregate.on_target_positions"),
		leftOut:            aggregate.ByKey[CellType, trapsLeftOut](db, "FROM aggregate.traps_left_out"),
	}
}

// addTo appends a cell's trap rates, and their split by position.
// Where canaries were planned and no trial has started, every type gets its rows.
func (t traps) addTo(results *table.Results, cell table.Coverage, behaviour string) {
	trapping := func(trapped, onTarget stats.Sample, leftOut int64) table.Trapping {
		counted := trapped.Trials()
		row := table.Trapping{
			NTrials:  counted,
			NCases:   trapped.Cases(),
			NLeftOut: leftOut,
			NTrapped: trapped.Hits(),
			Rate:     trapped.Rate(),
			Measure:  estimate.Measure(trapped),
			Interval: estimate.Interval(trapped),
			Warning: display.Sentences(display.When(counted == 0 && cell.NOK > 0, "No trial that counts offered these canaries."),
				estimate.LossWarning(cell, counted, leftOut), behaviour),
		}
		if onTarget.Trials() > 0 {
			row.NOnTarget, row.OnTargetRate = new(onTarget.Hits()), onTarget.Rate()
			row.OnTargetLower, row.OnTargetUpper = estimate.Within(onTarget, stats.Gaffke)
		}
		return row
	}
	waiting := cell.NNotRun == cell.NPlanned && offersCanaries(cell.Condition)
	for _, kind := range pool.Types {
		key := CellType{cell.Cell, kind}
		trapped, leftOut := t.anywhere[key], t.leftOut[key]
		if !waiting && trapped.Trials()+leftOut.Anywhere == 0 {
			continue
		}
		standing := func(position string, leftOut int64) table.TrapPosition {
			side := cellTypePosition{key, position}
			return table.TrapPosition{Cell: cell.Cell, Type: kind, Position: position, Trapping: trapping(t.byPosition[side], t.onTargetByPosition[side], leftOut)}
		}
		row := table.TrapRate{Cell: cell.Cell, Type: kind, Trapping: trapping(trapped, t.onTarget[key], leftOut.Anywhere)}
		results.TrapRates = append(results.TrapRates, row)
		results.TrapPositions = append(results.TrapPositions, standing("before", leftOut.Before), standing("after", leftOut.After))
	}
}
