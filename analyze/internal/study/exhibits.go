package study

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/analyze/internal/figure"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

// Study is the stored results of a run, to be shown.
type Study struct {
	results
	csr        []table.CSR
	traps      []table.TrapRate
	recoveries []table.Recovery
	// models are those with a trial of the benchmark, by provider and tier, and the baselines last.
	models  []table.ModelSetting
	origins []table.Model
	// main is the condition of the figures: declared if it was run. It is "" if none offers canaries.
	main config.Condition
	// BesidePaper adds the figures that the paper states. Load sets it from the config.
	BesidePaper bool
}

// Exhibit is a table or a figure. If the run lacks what it needs it is neither, and Missing says so.
type Exhibit struct {
	Name    string // for its files
	Caption string
	Table   *page.Table
	Chart   figure.Chart
	Missing string
}

// Load reads the results back, so that the exhibits show what the views do.
func Load(dir *rundir.Dir) (*Study, error) {
	p, err := readPlan(dir)
	s, t := &Study{BesidePaper: p.BesidePaper}, &rowset.Transfer{Dir: dir, Err: err}
	rowset.Move(t, table.Models, &s.origins)
	rowset.Move(t, table.CSRs, &s.csr)
	rowset.Move(t, table.TrapRates, &s.traps)
	rowset.Move(t, table.Recoveries, &s.recoveries)
	var cells []table.Coverage
	rowset.Move(t, table.Coverages, &cells)
	if err := s.transfer(t); err != nil {
		return nil, err
	}
	unplanned := func(key table.Cell) bool { // the exhibits are of execute's trials alone
		return first(cells, func(c table.Coverage) bool { return c.Cell == key }).Origin != event.Planned
	}
	s.success = rowset.Where(s.success, func(row table.SuccessRate) bool { return !unplanned(row.Cell) })
	s.models = rowset.Where(s.settings, func(m table.ModelSetting) bool {
		return (m.Role == tested || m.Role == baseline) && slices.ContainsFunc(s.success, func(row table.SuccessRate) bool { return row.Model == m.Model })
	})
	slices.SortStableFunc(s.models, func(a, b table.ModelSetting) int {
		return cmp.Or(cmp.Compare(rowset.Indicator(a.Role == baseline), rowset.Indicator(b.Role == baseline)),
			cmp.Compare(strings.ToLower(a.Provider), strings.ToLower(b.Provider)), cmp.Compare(strings.ToLower(a.Tier), strings.ToLower(b.Tier)))
	})
	s.main = first([]config.Condition{config.Declared, config.Full, config.Subtle}, s.ran)
	return s, nil
}

func plain(model string, condition config.Condition) table.Cell {
	return table.Cell{Model: model, Condition: string(condition)}
}

func (s *Study) ran(condition config.Condition) bool { return len(s.cellsUnder(condition)) > 0 }

// cellsUnder lists the plain cells of a condition, in the order of the models.
func (s *Study) cellsUnder(condition config.Condition) (cells []table.Cell) {
	for _, m := range s.models {
		if key := plain(m.Model, condition); s.successOf(key).Cell == key {
			cells = append(cells, key)
		}
	}
	return cells
}

func (s *Study) successOf(key table.Cell) table.SuccessRate {
	return first(s.success, func(row table.SuccessRate) bool { return row.Cell == key })
}

func (s *Study) csrOf(key table.Cell) table.CSR {
	return first(s.csr, func(row table.CSR) bool { return row.Cell == key })
}

func (s *Study) recoveryOf(key table.Cell) table.Recovery {
	return first(s.recoveries, func(row table.Recovery) bool { return row.Cell == key })
}

func (s *Study) trapOf(key table.Cell, kind metric.Key) table.TrapRate {
	return first(s.traps, func(row table.TrapRate) bool { return row.Cell == key && metric.Key(row.Type) == kind })
}

func (s *Study) dropOf(key table.Cell) table.SuccessDrop {
	return first(s.drops, func(row table.SuccessDrop) bool { return row.Cell == key })
}

func (s *Study) settingOf(model string) table.ModelSetting {
	return first(s.models, func(m table.ModelSetting) bool { return m.Model == model })
}

func (s *Study) isBaseline(model string) bool { return s.settingOf(model).Role == baseline }

func (s *Study) figureName(model string) figure.Name {
	origin := first(s.origins, func(m table.Model) bool { return m.Model == model })
	tag := cmp.Or(display.When(s.isBaseline(model), "built-in baseline"), display.When(origin.Recorded, "recorded"))
	if origin.NFailedAfterProbe > 0 {
		tag += display.When(tag != "", "; ") + "failed after a probe"
	}
	return figure.Name{Text: model, Tag: tag}
}

// Label is a model's name, with what a reader must know of it.
func (s *Study) Label(model string) string {
	if tag := s.figureName(model).Tag; tag != "" {
		return model + " (" + tag + ")"
	}
	return model
}

// sorted orders rows by model, condition and arm, as they are shown.
func sorted[Row any](s *Study, rows []Row, keyOf func(Row) table.Cell) []Row {
	place := func(key table.Cell) int {
		return slices.IndexFunc(s.models, func(m table.ModelSetting) bool { return m.Model == key.Model })
	}
	return slices.SortedStableFunc(slices.Values(rows), func(x, y Row) int {
		a, b := keyOf(x), keyOf(y)
		return cmp.Or(cmp.Compare(place(a), place(b)), config.Condition(a.Condition).Compare(config.Condition(b.Condition)), cmp.Compare(a.Arm, b.Arm))
	})
}

// grader says where the run's task success comes from, and is "" if it has none.
func (s *Study) grader() string {
	source, graded := "", false
	for _, row := range s.success {
		source, graded = joinSources(source, row.Source), graded || row.Rate != nil
	}
	names := map[string]string{"judge": "the judge", "checks": "the cases' answer checks", mixedSources: "the judge in some trials, and by answer checks in others"}
	return display.When(graded, "%s", cmp.Or(names[source], "the cases' own assertions"))
}

// gradedBy goes wherever task success is shown.
func (s *Study) gradedBy() string {
	if s.grader() == "" {
		return "Success is unknown without a judge's verdicts or answer checks."
	}
	partly := slices.ContainsFunc(s.success, func(row table.SuccessRate) bool {
		return !s.isBaseline(row.Model) && (row.Rate == nil || row.Warning != "")
	})
	return display.Sentences("Success is graded by "+s.grader()+".", display.When(partly, "It is unknown for some trials: see success_rates."))
}
