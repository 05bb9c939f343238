package study

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/canaries"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
)

// The metrics, as the measure column spells them.
var (
	csr           = metric.CSR.Key()
	trapped       = metric.Trapped.Key()
	untrapped     = metric.Untrapped.Key()
	recovery      = metric.Recovery.Key()
	paperRecovery = metric.PaperRecovery.Key()
	success       = metric.TaskSuccess.Key()
)

// facts is what DuckDB makes of the benchmark's trials.
type facts struct {
	db       *aggregate.DB
	cases    []benchCase
	models   map[string]table.Model
	coverage []table.Coverage
	cells    []*cell // sorted
	byKey    map[table.Cell]*cell
	// bySource is the success of every cell, imported and served ones too, by what decided it.
	bySource map[gradedCell]stats.Sample
}

type benchCase struct {
	CaseID string   `parquet:"case_id"`
	Prompt string   `parquet:"prompt"`
	Tags   []string `parquet:"tags,list"`
}

type gradedCell struct {
	table.Cell
	Source string `parquet:"success_source"`
}

// cell is one model under one condition and arm.
type cell struct {
	table.Coverage
	among    table.Population
	measures map[metric.Key]stats.Sample
	calls    stats.Proportion         // those that went to a canary
	shares   []float64                // each ok trial's CSR
	points   map[string][]stats.Point // each graded trial's CSR and success, by case
	source   string
}

func offersCanaries(key table.Cell) bool { return config.Condition(key.Condition).OffersCanaries() }

func (c *cell) panel() table.Panel {
	return table.Panel{Among: c.among, Condition: c.Condition, Arm: c.Arm}
}

func populationOf(m table.Model) table.Population {
	if m.Baseline != "" {
		return table.Baselines
	}
	return table.LanguageModels
}

func readFacts(dir *rundir.Dir, db *aggregate.DB) (*facts, error) {
	coverage, coverageErr := table.Coverages.Read(dir)
	models, modelsErr := table.Models.Read(dir)
	cases, casesErr := rundir.ReadRows[benchCase](dir, table.Cases.File())
	if err := cmp.Or(coverageErr, modelsErr, casesErr); err != nil {
		return nil, err
	}
	f := &facts{db: db, cases: cases, coverage: coverage, models: map[string]table.Model{}, byKey: map[table.Cell]*cell{}}
	for _, m := range models {
		f.models[m.Model] = m
	}
	slices.SortFunc(coverage, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	for _, row := range coverage {
		if canaries.OfBenchmark(row.Cell) && row.Origin == event.Planned {
			c := &cell{Coverage: row, among: populationOf(f.models[row.Model]), measures: map[metric.Key]stats.Sample{}, points: map[string][]stats.Point{}}
			f.cells, f.byKey[row.Cell] = append(f.cells, c), c
		}
	}
	f.readSuccess()
	if f.withCanaries() != nil {
		f.readCanaries()
	}
	return f, db.Err()
}

func (f *facts) readMeasure(measure metric.Key, cells []*cell) {
	samples := aggregate.Samples[table.Cell](f.db, "FROM "+measure.Name().View())
	for _, c := range cells {
		c.measures[measure] = samples[c.Cell]
	}
}

func (f *facts) readSuccess() {
	f.readMeasure(success, f.cells)
	f.bySource = aggregate.Samples[gradedCell](f.db, "FROM metric.task_success WHERE success_source IS NOT NULL")
	for key := range f.bySource {
		if c := f.byKey[key.Cell]; c != nil {
			c.source = joinSources(c.source, key.Source)
		}
	}
}

func (f *facts) readCanaries() {
	for _, measure := range []metric.Key{csr, trapped, untrapped, recovery, paperRecovery} {
		f.readMeasure(measure, f.withCanaries())
	}
	for key, sample := range aggregate.Samples[canaries.CellType](f.db, "FROM metric.trap_rate") {
		if c := f.byKey[key.Cell]; c != nil {
			c.measures[metric.Key(key.Type)] = sample
		}
	}
	counts := aggregate.ByKey[table.Cell, canaries.CSRCounts](f.db, "FROM aggregate.csr_counts")
	for _, c := range f.withCanaries() {
		c.calls = stats.Proportion{Hits: counts[c.Cell].CanaryCalls, Total: counts[c.Cell].Calls}
	}
	type alike struct {
		table.Cell
		CaseID  string   `parquet:"case_id"`
		CSR     float64  `parquet:"csr"`
		Success *float64 `parquet:"success"`
		Trials  int      `parquet:"n_trials"`
	}
	aggregate.Each(f.db, "FROM aggregate.csr_and_success ORDER BY csr, success", func(row alike) {
		if c := f.byKey[row.Cell]; c != nil {
			c.shares = append(c.shares, slices.Repeat([]float64{row.CSR}, row.Trials)...)
			if row.Success != nil {
				c.points[row.CaseID] = append(c.points[row.CaseID], slices.Repeat([]stats.Point{{X: row.CSR, Y: *row.Success}}, row.Trials)...)
			}
		}
	})
}

// withCanaries lists the cells of the conditions that offer them.
func (f *facts) withCanaries() []*cell {
	return rowset.Where(f.cells, func(c *cell) bool { return offersCanaries(c.Cell) })
}

// panels groups those cells by population, condition and arm.
func (f *facts) panels() [][]*cell { return rowset.GroupBy(f.withCanaries(), (*cell).panel) }

// first is the first match, or else the zero value.
func first[T any](all []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(all, match); i >= 0 {
		found = all[i]
	}
	return found
}
