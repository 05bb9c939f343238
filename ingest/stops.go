package ingest

import (
	"maps"
	"slices"
	"unique"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/stopping"
)

// stops finds where each question was settled.
type stops struct {
	watches map[string]*stopping.Watch // nil unless the plan may stop early
	work    plan.Work
}

func newStops(setup *plan.Setup) stops {
	if !stopping.Applies(setup) {
		return stops{}
	}
	s := stops{watches: map[string]*stopping.Watch{}, work: plan.Work{Setup: setup, Progress: setup.NewProgress()}}
	for _, model := range setup.Models {
		s.watches[model.Name] = stopping.New(setup, model.Name)
	}
	return s
}

func (s stops) add(t *trial) {
	if s.watches == nil || !t.planned {
		return
	}
	row := t.Trial // a watch keeps its key
	row.Condition, row.Arm, row.CaseID = unique.Make(row.Condition).Value(), unique.Make(row.Arm).Value(), s.work.Setup.Case(row.CaseID).ID
	s.watches[row.Model].Add(row, t.Interaction.Fate)
	s.work.Progress.Record(t.endOnly().Outcome())
}

// rows also takes the trials that a stop spared out of coverage, since the run is whole without them.
func (s stops) rows(coverage []table.Coverage) (rows []table.Stop) {
	needed, spared := stopping.Needed(s.watches), map[table.Cell]int64{}
	for _, model := range slices.Sorted(maps.Keys(s.watches)) {
		rows = append(rows, s.watches[model].Stops()...)
		for key := range s.work.Trials(model) {
			if !needed(key) && s.work.Progress.Attempts(key) == 0 {
				spared[table.CellOf(key)]++
			}
		}
	}
	for i := range coverage {
		row := &coverage[i]
		row.NPlanned, row.NNotRun = row.NPlanned-spared[row.Cell], row.NNotRun-spared[row.Cell]
	}
	return rows
}
