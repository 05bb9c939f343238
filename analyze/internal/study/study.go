// Package study computes the statistics of the canary benchmark, as docs/paper.md
// defines them, and lays them out as the paper's tables and figures.
package study

import (
	"cmp"
	"context"
	"slices"

	"toolcanary/analyze/internal/metrics"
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

func (r *results) transfer(t *metrics.Transfer) error {
	metrics.Move(t, table.SuccessRates, &r.success)
	metrics.Move(t, table.SuccessDrops, &r.drops)
	metrics.Move(t, table.SuccessCorrelations, &r.correlations)
	metrics.Move(t, table.RecoveryOutcomes, &r.outcomes)
	metrics.Move(t, table.ModelTests, &r.modelTests)
	metrics.Move(t, table.TypeTests, &r.typeTests)
	metrics.Move(t, table.Contrasts, &r.contrasts)
	metrics.Move(t, table.DifficultyRates, &r.difficulties)
	metrics.Move(t, table.GroupRates, &r.groups)
	metrics.Move(t, table.SeedSpreads, &r.spreads)
	metrics.Move(t, table.PassKs, &r.passes)
	metrics.Move(t, table.TrappedExamples, &r.examples)
	metrics.Move(t, table.ModelSettings, &r.settings)
	return t.Err
}

// Write commits the package's tables, and returns the names of any other files that it wrote.
func Write(ctx context.Context, dir *rundir.Dir) (files []string, err error) {
	f, err := readFacts(ctx, dir)
	if err != nil {
		return nil, err
	}
	var r results
	for _, compute := range []func(*facts){
		r.addSuccess, r.addDrops, r.addCorrelations, r.addOutcomes, r.addModelTests, r.addTypeTests,
		r.addContrasts, r.addDifficulties, r.addGroups, r.addSpreads, r.addPasses,
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		compute(f)
	}
	unplanned, err := metrics.UnplannedSuccess(ctx, dir, f.coverage)
	r.success = append(r.success, unplanned...)
	slices.SortStableFunc(r.success, func(a, b table.SuccessRate) int { return a.Compare(b.Cell) })
	if err := cmp.Or(err, r.addExamples(ctx, dir, f), r.addSettings(dir, f)); err != nil {
		return nil, err
	}
	return nil, r.transfer(&metrics.Transfer{Dir: dir, Write: true})
}
