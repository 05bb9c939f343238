// Package study computes the statistics of the canary benchmark, as docs/paper.md
// defines them, and lays them out as the paper's tables and figures.
package study

import (
	"cmp"
	"context"

	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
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

// transfer moves rows to or from their tables, until one fails.
type transfer struct {
	dir   *rundir.Dir
	write bool
	err   error
}

func move[Row any](t *transfer, stored table.Table[Row], rows *[]Row) {
	switch {
	case t.err != nil:
	case t.write:
		t.err = stored.Write(t.dir, *rows)
	default:
		*rows, t.err = stored.Read(t.dir)
	}
}

func (r *results) transfer(t *transfer) error {
	move(t, table.SuccessRates, &r.success)
	move(t, table.SuccessDrops, &r.drops)
	move(t, table.SuccessCorrelations, &r.correlations)
	move(t, table.RecoveryOutcomes, &r.outcomes)
	move(t, table.ModelTests, &r.modelTests)
	move(t, table.TypeTests, &r.typeTests)
	move(t, table.Contrasts, &r.contrasts)
	move(t, table.DifficultyRates, &r.difficulties)
	move(t, table.GroupRates, &r.groups)
	move(t, table.SeedSpreads, &r.spreads)
	move(t, table.PassKs, &r.passes)
	move(t, table.TrappedExamples, &r.examples)
	move(t, table.ModelSettings, &r.settings)
	return t.err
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
	if err := cmp.Or(r.addExamples(ctx, dir, f), r.addSettings(dir, f)); err != nil {
		return nil, err
	}
	return nil, r.transfer(&transfer{dir: dir, write: true})
}
