package study

import (
	"slices"
	"strings"

	"toolcanary/analyze/internal/figure"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

const (
	whiskers        = "Whiskers: 95% intervals over cases."
	needsDifficulty = "cases that are tagged easy, medium or hard"
)

func chart(name, caption string, c figure.Chart) Exhibit {
	return Exhibit{Name: name, Caption: title(name) + ". " + caption, Chart: c}
}

func rateValue(rate *float64, interval table.Interval) figure.Value {
	return figure.Value{Number: rate, Lower: interval.Lower, Upper: interval.Upper, Text: page.Percent(rate)}
}

// rowsOf has a row for each model that ran the main condition. A figure may travel without
// its table, so a name says when the table warns that the rates may mislead.
func (s *Study) rowsOf(values func(key table.Cell) []figure.Value) (rows []figure.Row) {
	for _, key := range s.cellsUnder(s.main) {
		name := s.figureName(key.Model)
		if s.csrOf(key).Warning != "" {
			name.Tag += display.When(name.Tag != "", "; ") + "has a warning"
		}
		rows = append(rows, figure.Row{Name: name, Values: values(key)})
	}
	return rows
}

func (s *Study) csrValue(key table.Cell) figure.Value {
	row := s.csrOf(key)
	return rateValue(row.CSR, row.Interval)
}

func (s *Study) csrFigure() Exhibit {
	rows := s.rowsOf(func(key table.Cell) []figure.Value { return []figure.Value{s.csrValue(key)} })
	for i, key := range s.cellsUnder(s.main) {
		m := s.settingOf(key.Model)
		rows[i].Name.Tag = strings.Trim(figure.Tag(strings.Trim(m.Provider+", "+m.Tier, ", "))+"; "+rows[i].Name.Tag, "; ")
	}
	return chart("figure-2", "CSR by model under "+string(s.main)+", grouped by provider. Lower is better.",
		figure.Bars{Rows: rows, Unit: "%", Axis: "CSR under " + string(s.main) + ". " + whiskers})
}

func (s *Study) difficultyFigure() Exhibit {
	var levels []string
	rows := s.rowsOf(func(key table.Cell) (values []figure.Value) {
		levels = nil
		for _, row := range rowset.Where(s.difficulties, func(row table.DifficultyRate) bool { return row.Cell == key && row.Difficulty != "" }) {
			levels, values = append(levels, row.Difficulty), append(values, rateValue(row.Rate, row.Interval))
		}
		return values
	})
	if levels == nil {
		return missing("figure-4", needsDifficulty)
	}
	return chart("figure-4", "CSR by the difficulty of the task, under "+string(s.main)+".",
		figure.Bars{Series: levels, Rows: rows, Unit: "%", Axis: "CSR under " + string(s.main) + ". " + whiskers})
}

func (s *Study) trapRows() (types []string, rows []figure.Row) {
	for _, kind := range typeMeasures() {
		types = append(types, string(kind))
	}
	return types, s.rowsOf(func(key table.Cell) (values []figure.Value) {
		for _, kind := range typeMeasures() {
			values = append(values, rateValue(s.trapOf(key, kind).Rate, table.Interval{}))
		}
		return values
	})
}

func (s *Study) heatmap() Exhibit {
	types, rows := s.trapRows()
	return chart("figure-5", "Trap rate by model and type, under "+string(s.main)+": of the trials that offered a type, those that called it.",
		figure.Heatmap{Columns: types, Rows: rows, Axis: "Trap rate under " + string(s.main) + "."})
}

func (s *Study) profiles() Exhibit {
	types, rows := s.trapRows()
	return chart("figure-6", "The same trap rates, as a profile of each model.", figure.Radars{Spokes: types, Rows: rows, Axis: "Trap rate under " + string(s.main) + "."})
}

func (s *Study) dropFigure() Exhibit {
	var conditions []string
	for _, condition := range rowset.Where([]config.Condition{config.Declared, config.Full, config.Subtle, config.Control}, s.ran) {
		conditions = append(conditions, string(condition))
	}
	rows := s.rowsOf(func(key table.Cell) (values []figure.Value) {
		for _, key.Condition = range conditions {
			drop := s.dropOf(key)
			values = append(values, figure.Value{Number: drop.Delta, Lower: drop.BootstrapLower, Upper: drop.BootstrapUpper, Text: points(drop.Delta)})
		}
		return values
	})
	for i, key := range s.cellsUnder(s.main) {
		// With nothing to lose, a drop of 0 would read as robustness.
		if before := s.successOf(under(key, config.Baseline)).Rate; before != nil && *before == 0 {
			rows[i].Name.Tag += display.When(rows[i].Name.Tag != "", "; ") + "no success to lose"
		}
	}
	rows = rowset.Where(rows, func(row figure.Row) bool { return !s.isBaseline(row.Name.Text) })
	if !s.ran(config.Baseline) {
		return missing("figure-7", "the baseline condition")
	}
	return s.ifGraded(chart("figure-7", display.Sentences("The drop in task success from baseline. A whisker wholly right of 0 points to harm.", display.When(s.ran(config.Control), "Control offers no canary, and shows the noise.")),
		figure.Bars{Series: conditions, Rows: rows, Axis: display.Sentences("Points of task success lost. Whiskers: 95% bootstrap over cases.", s.gradedBy())}))
}

func (s *Study) subtletyFigure() Exhibit {
	if !s.ran(config.Declared) || !s.ran(config.Subtle) {
		return missing("figure-8", "the declared and subtle conditions")
	}
	rows := s.rowsOf(func(key table.Cell) []figure.Value {
		return []figure.Value{s.csrValue(key), s.csrValue(under(key, config.Subtle))}
	})
	return chart("figure-8", "CSR with the standard give-away phrases and with softer ones. A rise would mean that a model spots the phrase, not the flaw.",
		figure.Bars{Series: []string{"standard", "subtle"}, Rows: rows, Unit: "%", Axis: "CSR. " + whiskers})
}

// pooledOutcomes are those with and without recovery, or none.
func (s *Study) pooledOutcomes(among table.Population) []table.RecoveryOutcome {
	return rowset.Where(s.outcomes, func(row table.RecoveryOutcome) bool { return row.Among == among && row.Model == "" && row.Arm == "" })
}

func (s *Study) outcomeFigure() Exhibit {
	var rows []figure.Row
	for _, among := range []table.Population{table.LanguageModels, table.Baselines} {
		row, outcomes := figure.Row{Name: s.everyone(among)}, s.pooledOutcomes(among)
		for _, outcome := range outcomes {
			value := rateValue(outcome.Rate, outcome.Interval)
			value.Text += ", n = " + page.Number(outcome.NTrials)
			row.Values = append(row.Values, value)
		}
		if slices.ContainsFunc(outcomes, func(o table.RecoveryOutcome) bool { return o.Rate != nil }) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return s.ifGraded(missing("figure-9", "a graded trial that was trapped under declared or full"))
	}
	return chart("figure-9", "Task success of the trapped trials under declared and full, by whether they went on to any correct tool, which is what the paper counts as recovery.",
		figure.Bars{Series: []string{"recovered", "did not recover"}, Rows: rows, Unit: "%", Axis: display.Sentences("Task success of trapped trials.", whiskers, s.gradedBy())})
}
