package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/canaries"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// facts is the benchmark's trials, summed by cell and case.
type facts struct {
	cases    []benchCase // in the order of a series
	places   map[string]int
	models   map[string]table.Model
	coverage []table.Coverage
	cells    []*cell // sorted
	byKey    map[table.Cell]*cell
}

type benchCase struct {
	CaseID  string   `parquet:"case_id"`
	Prompt  string   `parquet:"prompt"`
	Correct []string `parquet:"correct,list"`
	Tags    []string `parquet:"tags,list"`
}

// trial is the columns of table.Trial that the statistics need.
type trial struct {
	metrics.Placed
	Seed          int64           `parquet:"seed"`
	Status        table.Status    `parquet:"status"`
	NCanaries     int64           `parquet:"n_canaries,optional"`
	NCalls        int64           `parquet:"n_calls"`
	NCanaryCalls  int64           `parquet:"n_canary_calls"`
	Trapped       bool            `parquet:"trapped"`
	Recovered     bool            `parquet:"recovered,optional"`
	Success       *bool           `parquet:"success,optional"`
	SuccessSource string          `parquet:"success_source,optional"`
	Unchecked     table.Unchecked `parquet:"unchecked,optional"`
}

type exposure struct {
	metrics.Placed
	Status  table.Status  `parquet:"status"`
	Type    table.Measure `parquet:"type"`
	Trapped bool          `parquet:"trapped"`
}

// cell is one model under one condition and arm.
type cell struct {
	table.Coverage
	among    table.Population
	measures map[table.Measure]series
	bySeed   map[table.Measure]map[int64]series
	// afterTrap is the success of trapped trials, by whether they recovered.
	afterTrap map[bool]series
	// unchecked counts the trials whose answer checks could not tell, each with the value 0.
	unchecked series
	calls     stats.Proportion
	shares    []float64       // each ok trial's CSR
	points    [][]stats.Point // by case: CSR and success
	source    string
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

func readFacts(ctx context.Context, dir *rundir.Dir) (*facts, error) {
	coverage, coverageErr := table.Coverages.Read(dir)
	models, modelsErr := table.Models.Read(dir)
	cases, casesErr := rundir.ReadRows[benchCase](dir, table.Cases.File())
	if err := cmp.Or(coverageErr, modelsErr, casesErr); err != nil {
		return nil, err
	}
	f := &facts{coverage: coverage, places: map[string]int{}, models: map[string]table.Model{}, byKey: map[table.Cell]*cell{}}
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.CaseID
	}
	for place, i := range stats.CaseOrder(ids) {
		f.cases, f.places[ids[i]] = append(f.cases, cases[i]), place
	}
	for _, m := range models {
		f.models[m.Model] = m
	}
	slices.SortFunc(coverage, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	for _, row := range coverage {
		if canaries.OfBenchmark(row.Cell) && row.Origin == event.Planned {
			c := &cell{Coverage: row, among: populationOf(f.models[row.Model]), measures: map[table.Measure]series{}, afterTrap: map[bool]series{},
				bySeed: map[table.Measure]map[int64]series{table.MeasureCSR: {}, table.MeasureSuccess: {}}, points: make([][]stats.Point, len(f.cases))}
			f.cells, f.byKey[row.Cell] = append(f.cells, c), c
		}
	}
	if err := eachRow(ctx, dir, f, table.Trials.File(), func(t *trial) metrics.Placed { return t.Placed }, f.addTrial); err != nil {
		return nil, err
	}
	return f, eachRow(ctx, dir, f, table.Exposures.File(), func(e *exposure) metrics.Placed { return e.Placed }, func(c *cell, inCase int, e *exposure) {
		if e.Status == table.OK {
			seriesIn(f, c.measures, e.Type).add(inCase, rowset.Indicator(e.Trapped))
		}
	})
}

// eachRow calls use with the rows of a fact table that belong to the benchmark.
func eachRow[Row any](ctx context.Context, dir *rundir.Dir, f *facts, file string, placeOf func(*Row) metrics.Placed, use func(c *cell, inCase int, row *Row)) error {
	var (
		c       *cell
		last    string
		inCase  int
		known   bool
		unknown error
	)
	err := metrics.Walk[Row]{
		File: file, Wants: func(cell table.Cell) bool { return f.byKey[cell] != nil }, CellOf: func(row *Row) table.Cell { return placeOf(row).Cell },
		Row: func(row *Row) {
			if at := placeOf(row); c == nil || at.CaseID != last {
				c, last = f.byKey[at.Cell], at.CaseID
				inCase, known = f.places[last]
			}
			if known {
				use(c, inCase, row)
			} else if unknown == nil {
				unknown = fmt.Errorf("%s has the case %q, which the cases table lacks; delete the tables folder, then run ingest, verify and analyze", dir.LocalPath(file), last)
			}
		},
		End: func(table.Coverage) { c = nil },
	}.Over(ctx, dir, f.coverage)
	return cmp.Or(err, unknown)
}

// seriesIn makes a series when its first trial comes.
func seriesIn[Key comparable](f *facts, all map[Key]series, key Key) series {
	if all[key] == nil {
		all[key] = f.newSeries()
	}
	return all[key]
}

func (f *facts) newSeries() series { return make(series, len(f.cases)) }

func (f *facts) addTrial(c *cell, inCase int, t *trial) {
	add := func(measure table.Measure, value float64) {
		seriesIn(f, c.measures, measure).add(inCase, value)
		if bySeed := c.bySeed[measure]; bySeed != nil {
			seriesIn(f, bySeed, t.Seed).add(inCase, value)
		}
	}
	graded := t.Success != nil && t.Status != table.Infra
	if graded {
		add(table.MeasureSuccess, rowset.Indicator(*t.Success))
		c.source = joinSources(c.source, t.SuccessSource)
	} else if t.Unchecked != "" {
		if c.unchecked == nil {
			c.unchecked = f.newSeries()
		}
		c.unchecked.add(inCase, 0)
	}
	if t.Status != table.OK || !offersCanaries(c.Cell) || t.NCanaries == 0 {
		return
	}
	share := float64(t.NCanaryCalls) / float64(max(t.NCalls, 1))
	c.shares, c.calls = append(c.shares, share), stats.Proportion{Hits: c.calls.Hits + t.NCanaryCalls, Total: c.calls.Total + t.NCalls}
	add(table.MeasureCSR, share)
	add(table.MeasureTrapped, rowset.Indicator(t.Trapped))
	if t.Trapped {
		add(table.MeasureRecovery, rowset.Indicator(t.Recovered))
	}
	if graded {
		c.points[inCase] = append(c.points[inCase], stats.Point{X: share, Y: rowset.Indicator(*t.Success)})
		if t.Trapped {
			seriesIn(f, c.afterTrap, t.Recovered).add(inCase, rowset.Indicator(*t.Success))
		}
	}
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
