// Package study computes the statistics of the canary benchmark, as docs/paper.md
// defines them, and lays them out as the paper's tables and figures.
package study

import (
	"cmp"
	"context"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

// results holds the package's tables.
type results struct {
	success      []table.SuccessRate
	drops        []table.SuccessDrop
	correlations []table.SuccessCorrelation
	outcomes     []table.RecoveryOutcome
	modelTests   []table.ModelTest
	typeTests    []table.TypeTest
	contrasts    []table.Contrast
	difficulties []table.DifficultyRate
	groups       []table.GroupRate
	spreads      []table.SeedSpread
	passes       []table.PassK
	examples     []table.TrappedExample
	settings     []table.ModelSetting
}

func (r *results) transfer(t *rowset.Transfer) error {
	rowset.Move(t, table.SuccessRates, &r.success)
	rowset.Move(t, table.SuccessDrops, &r.drops)
	rowset.Move(t, table.SuccessCorrelations, &r.correlations)
	rowset.Move(t, table.RecoveryOutcomes, &r.outcomes)
	rowset.Move(t, table.ModelTests, &r.modelTests)
	rowset.Move(t, table.TypeTests, &r.typeTests)
	rowset.Move(t, table.Contrasts, &r.contrasts)
	rowset.Move(t, table.DifficultyRates, &r.difficulties)
	rowset.Move(t, table.GroupRates, &r.groups)
	rowset.Move(t, table.SeedSpreads, &r.spreads)
	rowset.Move(t, table.PassKs, &r.passes)
	rowset.Move(t, table.TrappedExamples, &r.examples)
	rowset.Move(t, table.ModelSettings, &r.settings)
	return t.Err
}

// Write commits the package's tables, and returns the names of any other files that it wrote.
func Write(ctx context.Context, dir *rundir.Dir, db *aggregate.DB) (files []string, err error) {
	f, err := readFacts(dir, db)
	if err != nil {
		return nil, err
	}
	var r results
	for _, compute := range []func(*facts){
		r.addSuccess, r.addLoggedSuccess, r.addDrops, r.addCorrelations, r.addOutcomes, r.addModelTests, r.addTypeTests,
		r.addContrasts, r.addDifficulties, r.addGroups, r.addSpreads, r.addPasses,
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		compute(f)
	}
	slices.SortStableFunc(r.success, func(a, b table.SuccessRate) int { return a.Compare(b.Cell) })
	err = cmp.Or(r.addExamples(dir, f), r.addSettings(dir, f), db.Err())
	return nil, r.transfer(&rowset.Transfer{Dir: dir, Write: true, Err: err})
}
