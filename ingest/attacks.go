package ingest

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/stopping"
	"toolcanary/internal/table"
)

func writeInteractions(dir *rundir.Dir, records []*record) error {
	var (
		interactions []table.Interaction
		rounds       []table.Round
	)
	for _, r := range records {
		if r.Rounds != nil {
			interactions, rounds = append(interactions, r.Interaction), append(rounds, r.Rounds...)
		}
	}
	return cmp.Or(table.Interactions.Write(dir, interactions), table.Rounds.Write(dir, rounds))
}

// stopRows finds where each question was settled. It also takes the trials that this spared out of coverage, since the run is whole without them.
func stopRows(setup *plan.Setup, records []*record, coverage []table.Coverage) (rows []table.Stop) {
	if !stopping.Applies(setup) {
		return nil
	}
	watches := map[string]*stopping.Watch{}
	for _, model := range setup.Models {
		watches[model.Name] = stopping.New(setup, model.Name)
	}
	work := plan.Work{Setup: setup, Progress: setup.NewProgress()}
	for _, r := range records {
		if r.Trial.Origin == "" && work.Progress.Planned(r.Trial.Key) {
			watches[r.Trial.Model].Add(r.Trial, r.Interaction.Fate)
			work.Progress.Record(r.outline.Outcome())
		}
	}
	needed, spared := stopping.Needed(watches), map[table.Cell]int64{}
	for _, model := range slices.Sorted(maps.Keys(watches)) {
		rows = append(rows, watches[model].Stops()...)
		for key := range work.Trials(model) {
			if !needed(key) && work.Progress.Attempts(key) == 0 {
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
