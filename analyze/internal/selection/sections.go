package selection

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

// report is the results as they were stored, without the conditions that offer canaries: those have sections of their own.
type report struct {
	results
	// cells are by model, and then in the order of the conditions.
	cells    []table.Cell
	byMetric map[metricKey]*table.SelectionRate
	models   []table.Model
}

type metricKey struct {
	table.Split
	metric string
}

// Sections describes the results for the report. A run that has none gets no section.
func Sections(dir *rundir.Dir) ([]page.Section, error) {
	r := report{byMetric: map[metricKey]*table.SelectionRate{}}
	err := cmp.Or(
		readShown(dir, table.Models, &r.models, func(table.Model) table.Cell { return table.Cell{} }),
		readShown(dir, table.SelectionRates, &r.rates, func(row table.SelectionRate) table.Cell { return row.Cell }),
		readShown(dir, table.DistractorDeltas, &r.deltas, func(row table.DistractorDelta) table.Cell { return row.Cell }),
		readShown(dir, table.PositionVariances, &r.positions, func(row table.PositionVariance) table.Cell { return row.Cell }),
		readShown(dir, table.Confusions, &r.confusions, func(row table.Confusion) table.Cell { return row.Cell }),
		readShown(dir, table.RegistryCosts, &r.costs, func(row table.RegistryCost) table.Cell { return row.Cell }),
		readShown(dir, table.MetamorphicPairs, &r.metamorphic, func(row table.MetamorphicPair) table.Cell { return row.Cell }),
		readShown(dir, table.ControlBatches, &r.controls, func(row table.ControlBatch) table.Cell { return row.Cell }),
		readShown(dir, table.TriageExamples, &r.triage, func(row table.TriageExample) table.Cell { return table.Cell{Model: row.Model} }),
		readShown(dir, table.NearMisses, &r.nearMisses, func(row table.NearMiss) table.Cell { return row.Cell }),
		readShown(dir, table.AmbiguousCases, &r.ambiguous, func(table.AmbiguousCase) table.Cell { return table.Cell{} }))
	if err != nil {
		return nil, err
	}
	// A built-in baseline has no server to drift, and the random one moves by design.
	r.controls = rowset.Where(r.controls, func(b table.ControlBatch) bool {
		return !slices.ContainsFunc(r.models, func(m table.Model) bool { return m.Model == b.Model && m.Baseline != "" })
	})
	for i, row := range r.rates {
		if r.byMetric[metricKey{row.Split, row.Metric}] = &r.rates[i]; row.Tag == "" && row.Metric == accuracy && row.Rate != nil {
			r.cells = append(r.cells, row.Cell)
		}
	}
	descriptions, err := ownTools(dir)
	if err != nil {
		return nil, err
	}
	all := []page.Section{r.confusedSection(descriptions), r.firstDecisions(), r.nearMissSection(), r.variants(), r.laterSteps(), r.triageSection(), r.ambiguousSection()}
	for _, s := range all {
		slices.SortStableFunc(s.Findings, func(a, b page.Finding) int { return cmp.Compare(a.Model, b.Model) })
	}
	return slices.DeleteFunc(all, func(s page.Section) bool { return len(s.Blocks) == 0 }), nil
}

func readShown[Row any](dir *rundir.Dir, t table.Table[Row], rows *[]Row, cellOf func(Row) table.Cell) error {
	for row, err := range t.Rows(dir) {
		if err != nil {
			return err
		}
		if !config.Condition(cellOf(row).Condition).OffersCanaries() {
			*rows = append(*rows, row)
		}
	}
	slices.SortStableFunc(*rows, func(a, b Row) int {
		x, y := cellOf(a), cellOf(b)
		if x == y {
			return 0
		}
		return cmp.Or(cmp.Compare(x.Model, y.Model), config.Condition(x.Condition).Compare(config.Condition(y.Condition)), cmp.Compare(x.Arm, y.Arm))
	})
	return nil
}

// rate is a metric over a whole cell, or nil.
func (r report) rate(cell table.Cell, metric string) *table.SelectionRate {
	return r.byMetric[metricKey{table.Split{Cell: cell}, metric}]
}

// leading gives each model's cell that is nearest to real use: the first with the whole registry, or else the first.
func (r report) leading() (cells []table.Cell) {
	fromTarget := func(c table.Cell) bool { v, _ := config.Condition(c.Condition).Variant(); return v.FromTarget }
	for _, cell := range r.cells {
		if last := len(cells) - 1; last < 0 || cells[last].Model != cell.Model {
			cells = append(cells, cell)
		} else if fromTarget(cells[last]) && !fromTarget(cell) {
			cells[last] = cell
		}
	}
	return cells
}
