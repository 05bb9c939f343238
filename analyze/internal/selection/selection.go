// Package selection measures first decisions against each case's contract, and says what to do about the failures.
// It holds one cell's trials at a time, and the first decisions under the conditions that variants are paired with.
package selection

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// results holds the package's tables.
type results struct {
	rates       []table.SelectionRate
	deltas      []table.DistractorDelta
	positions   []table.PositionVariance
	confusions  []table.Confusion
	costs       []table.RegistryCost
	metamorphic []table.MetamorphicPair
	controls    []table.ControlBatch
	triage      []table.TriageExample
	ambiguous   []table.AmbiguousCase
}

// Write commits the package's tables, and returns the names of any other files that it wrote.
func Write(ctx context.Context, dir *rundir.Dir, _ *aggregate.DB) (files []string, err error) {
	r, err := compute(ctx, dir)
	if err != nil {
		return nil, err
	}
	return nil, cmp.Or(table.SelectionRates.Write(dir, r.rates), table.DistractorDeltas.Write(dir, r.deltas), table.PositionVariances.Write(dir, r.positions),
		table.Confusions.Write(dir, r.confusions), table.RegistryCosts.Write(dir, r.costs), table.MetamorphicPairs.Write(dir, r.metamorphic),
		table.ControlBatches.Write(dir, r.controls), table.TriageExamples.Write(dir, r.triage), table.AmbiguousCases.Write(dir, r.ambiguous))
}

func compute(ctx context.Context, dir *rundir.Dir) (r results, err error) {
	setup, setupErr := plan.Load(dir)
	cells, cellsErr := table.Coverages.Read(dir)
	tools, toolsErr := table.Tools.Read(dir)
	if err := cmp.Or(setupErr, cellsErr, toolsErr); err != nil {
		return r, err
	}
	facts, err := readFacts(ctx, dir, setup, cells)
	if err != nil {
		return r, err
	}
	controls, failures, doubts := controlTrials{}, failures{}, newDoubts(setup, tools)
	var trials []*trial
	err = metrics.Walk[row]{
		File: table.Trials.File(), Wants: func(c table.Cell) bool { return !isAttack(c.Condition) }, CellOf: (*row).cell,
		Row: func(t *row) { trials = facts.join(trials, t) },
		End: func(cell table.Coverage) {
			defer func() { trials = nil }()
			if cell.Origin != event.Planned { // triage and doubts go by what the plan offers
				if trials != nil {
					r.addCell(cell, trials, nil)
				}
				return
			}
			if config.Arm(cell.Arm) == config.ControlCase {
				controls[cell.Model] = append(controls[cell.Model], batch{cell, trials})
				return
			}
			r.addCell(cell, trials, facts.references)
			if !config.Condition(cell.Condition).OffersCanaries() {
				failures.add(trials)
				doubts.add(cell.Cell, trials)
			}
		},
	}.Over(ctx, dir, cells)
	if err != nil {
		return r, err
	}
	r.controls, r.ambiguous = controls.rows(setup.ControlCase), doubts.rows()
	r.triage, err = failures.rows(dir, setup)
	return r, err
}

func (r *results) addCell(cell table.Coverage, trials []*trial, references references) {
	r.metamorphic = append(r.metamorphic, relate(cell.Cell, trials)...)
	for _, s := range splitByTag(cell, trials) {
		r.rates = append(r.rates, s.rates()...)
		r.deltas = append(r.deltas, s.delta(references)...)
		r.positions = append(r.positions, s.positionVariance()...)
		r.confusions = append(r.confusions, s.confusion()...)
		r.costs = append(r.costs, s.cost()...)
	}
}

// isAttack is true of the conditions that have bounds of their own, and whose trials are interactions.
func isAttack(condition string) bool {
	return strings.HasPrefix(condition, "attack_") || strings.HasPrefix(condition, "edit_")
}

// split is the trials of a table.Split, with those of a case together.
type split struct {
	table.Split
	coverage table.Coverage
	trials   []*trial
}

// splitByTag returns the whole cell, and then each tag's part of it.
func splitByTag(cell table.Coverage, trials []*trial) []split {
	byTag := map[string][]*trial{}
	for _, t := range trials {
		for i, tag := range t.contract.Tags {
			if tag != "" && !slices.Contains(t.contract.Tags[:i], tag) {
				byTag[tag] = append(byTag[tag], t)
			}
		}
	}
	splits := []split{{table.Split{Cell: cell.Cell}, cell, trials}}
	for _, tag := range slices.Sorted(maps.Keys(byTag)) {
		splits = append(splits, split{table.Split{Cell: cell.Cell, Tag: tag}, cell, byTag[tag]})
	}
	return splits
}

// byCase yields the trials of each case.
func (s split) byCase() iter.Seq[[]*trial] {
	return func(yield func([]*trial) bool) {
		for from, to := 0, 0; from < len(s.trials); from = to {
			for to < len(s.trials) && s.trials[to].circumstances == s.trials[from].circumstances {
				to++
			}
			if !yield(s.trials[from:to]) {
				return
			}
		}
	}
}

// notRun counts the planned trials that have no row, and the others that have no case. Neither has a tag.
func (s split) notRun() int64 {
	if s.Tag != "" {
		return 0
	} else if s.coverage.Origin != event.Planned {
		return s.coverage.NPlanned - int64(len(s.trials))
	}
	return s.coverage.NNotRun
}

func proportion(s *metrics.Sample) table.Proportion {
	p := table.Proportion{NTrials: s.Trials(), NCases: s.Cases(), NHits: s.Hits(), Rate: s.Rate()}
	p.Lower, p.Upper = s.Betting()
	return p
}
