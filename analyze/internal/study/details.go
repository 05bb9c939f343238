package study

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// These are the tables of the statistics that the paper gives in its text.

const (
	needsSuccess = "task success, from a judge or from answer checks"
	underChanges = "With each difference is its 95% interval, and then the bootstrap's. p is from a sign-flip test over cases, with Holm's correction over the models."
)

var testNames = map[string]string{chiSquare: "χ²", kruskalWallis: "Kruskal-Wallis"}

func (s *Study) modelTestTable() Exhibit {
	g := newGrid("Among", "Condition", "Test", "Unit", "n", "Statistic", "Degrees of freedom", "p")
	for _, row := range s.modelTests {
		freedom := words("")
		if row.Freedom != nil {
			freedom = page.Count(*row.Freedom)
		}
		g.add(row.Doubts, s.whoCell(row.Among, ""), conditionCell(row.Condition, row.Arm), words(testNames[row.Test]), words(row.Unit),
			page.Count(row.N), numberCell("%.1f", row.Statistic), freedom, pCell(row.P))
	}
	return g.exhibit("model-tests", "", "Does CSR differ between the models? Calls and trials of one case are not independent, so trust the test whose unit is the case.")
}

func (s *Study) difficultyTable() Exhibit {
	g := newGrid("Model", "Condition", "Difficulty", "CSR")
	for _, row := range sorted(s, s.difficulties, func(row table.DifficultyRate) table.Cell { return row.Cell }) {
		if trials := trialsOf(row.Cell); row.Difficulty != "" {
			trials.Tag = row.Difficulty
			g.add(row.Doubts, modelCell(row.Model), conditionCell(row.Condition, row.Arm), words(row.Difficulty), linked(rateCell(row.CaseRate), trials))
		}
	}
	return g.exhibit("csr-by-difficulty", needsDifficulty, "CSR by difficulty.", underRates)
}

func (s *Study) groupTable() Exhibit {
	g := newGrid("Group", "By", "Condition", "Models", "CSR")
	for _, row := range rowset.Where(s.groups, func(row table.GroupRate) bool { return row.Name != "" && row.Measure == csr }) {
		g.add(row.Doubts, words(s.poolLabel(row.Name, row.Models)), words(row.Attribute), conditionCell(row.Condition, row.Arm), page.Count(int64(len(row.Models))), rateCell(row.CaseRate))
	}
	return g.exhibit("csr-by-group", "about.tier or about.provider for a model in the config",
		"CSR by tier and by provider. The intervals are for these models on other cases, not for other models of the group.")
}

// countPairs counts the pairs that could be tested, and those that differ.
func countPairs(rows []table.TypeTest) (tested, differing int64) {
	for _, row := range rows {
		tested, differing = tested+int64(rowset.Indicator(row.P != nil)), differing+int64(rowset.Indicator(significant(row.PHolm)))
	}
	return tested, differing
}

func (s *Study) typeTestTable() Exhibit {
	g := newGrid("Among", "Condition", "Tests", "Significant")
	for _, kind := range pool.Types {
		g.head = append(g.head, string(kind))
	}
	for _, rows := range rowset.GroupBy(s.typeTests, func(row table.TypeTest) table.Panel { return row.Panel }) {
		tested, differing := countPairs(rows)
		cells := []page.Cell{s.whoCell(rows[0].Among, ""), conditionCell(rows[0].Condition, rows[0].Arm), page.Count(tested), page.Count(differing)}
		for _, ofType := range rowset.GroupBy(rows, func(row table.TypeTest) pool.Type { return row.Type }) {
			_, differing := countPairs(ofType)
			cells = append(cells, page.Count(differing))
		}
		g.add(table.Doubts{Warning: rows[0].Warning}, cells...)
	}
	return g.exhibit("type-tests", "two models", "Pairs of models whose trap rates of a type differ, by Fisher's exact test at 5% with Holm's correction.",
		"It takes the seeds of a case as independent, and so overstates. The type_tests view has each pair.")
}

func (s *Study) dropTable() Exhibit {
	g := newGrid(slices.Concat([]string{"Model", "Condition", "Under baseline", "Success"}, changeHead("Drop"), []string{"Cohen's d"})...)
	for _, row := range sorted(s, s.drops, func(row table.SuccessDrop) table.Cell { return row.Cell }) {
		g.add(row.Doubts, slices.Concat([]page.Cell{modelCell(row.Model), conditionCell(row.Condition, row.Arm), percentCell(row.ReferenceRate), percentCell(row.Rate)},
			changeCells(row.Cell, row.PairedChange), []page.Cell{numberCell("%+.2f", row.CohensD)})...)
	}
	return s.ifGraded(g.exhibit("success-drops", "", "The drop in task success from baseline. That under control is noise.", underChanges, s.gradedBy()))
}

func (s *Study) ifGraded(e Exhibit) Exhibit {
	if s.grader() == "" {
		return missing(e.Name, needsSuccess)
	}
	return e
}

func rho(x *float64) string { return decimal("%+.2f", x) }

func (s *Study) correlationTable() Exhibit {
	g := newGrid("Model", "Condition", "ρ", "Bootstrap", "p", "Trials")
	for _, row := range s.correlations {
		cell := page.Cell{Text: rho(row.Rho), Value: row.Rho}
		if row.Model != "" {
			cell.Trials = trialsOf(table.Cell{Model: row.Model, Condition: row.Condition, Arm: row.Arm})
		}
		g.add(row.Doubts, s.whoCell(row.Among, row.Model), conditionCell(row.Condition, row.Arm), cell, span(rho, row.BootstrapLower, row.BootstrapUpper), pCell(row.P), page.Count(row.NTrials))
	}
	return s.ifGraded(g.exhibit("success-correlations", "", "Spearman's ρ between a trial's CSR and its success. The 95% bootstrap resamples cases; p takes trials as independent.", s.gradedBy()))
}

func (s *Study) outcomeTable() Exhibit {
	g := newGrid("Model", "Condition", "Success with recovery", "Success without")
	for pair := range slices.Chunk(s.outcomes, 2) {
		with, without := pair[0], pair[1]
		condition, trials := "declared and full", (*page.Trials)(nil)
		if with.Model != "" {
			condition, trials = with.Condition, trialsOf(table.Cell{Model: with.Model, Condition: with.Condition, Arm: with.Arm})
		}
		g.add(table.Doubts{Undefined: display.Sentences(with.Undefined, display.When(without.Undefined != with.Undefined, "%s", without.Undefined)), Warning: with.Warning},
			s.whoCell(with.Among, with.Model), conditionCell(condition, with.Arm), linked(rateCell(with.CaseRate), trials), linked(rateCell(without.CaseRate), trials))
	}
	return s.ifGraded(g.exhibit("recovery-outcomes", "", "Task success of the trapped trials.", underRates, papersRecovery, s.gradedBy()))
}

func measureName(measure metric.Key) string {
	return cmp.Or(measure.Name().Definition().Title, string(measure)+" trap rate")
}

// shows is false of task success in a run that has none.
func (s *Study) shows(measure metric.Key) bool {
	return measure != success || s.grader() != ""
}

func (s *Study) contrastTable(comparison, caption string) Exhibit {
	g := newGrid(slices.Concat([]string{"Model", "Condition", "Measure", "From", "To"}, changeHead("Change"))...)
	for _, row := range sorted(s, s.contrasts, func(row table.Contrast) table.Cell { return row.Cell }) {
		// An arm acts after the trap, so its table leaves the types to the view.
		ofType := slices.Contains(pool.Types, pool.Type(row.Measure))
		if row.Comparison == comparison && s.shows(row.Measure) && (!ofType || row.Arm == "") {
			reference, trials := trialsOf(table.Cell{Model: row.Model, Condition: row.ReferenceCondition, Arm: row.ReferenceArm}), trialsOf(row.Cell)
			if ofType {
				reference.Trapped, trials.Trapped = string(row.Measure), string(row.Measure)
			}
			g.add(row.Doubts, append([]page.Cell{modelCell(row.Model), conditionCell(row.Condition, row.Arm), words(measureName(row.Measure)),
				linked(percentCell(row.ReferenceRate), reference), linked(percentCell(row.Rate), trials)}, changeCells(row.Cell, row.PairedChange)...)...)
		}
	}
	return g.exhibit("contrast-"+comparison, "both of its conditions", caption, "Only cases that have the measure on both sides count.", underChanges, s.gradedBy())
}

func (s *Study) spreadTable() Exhibit {
	g := newGrid("Model", "Condition", "Measure", "Seeds", "Mean", "Standard deviation", "Lowest", "Highest")
	for _, row := range sorted(s, s.spreads, func(row table.SeedSpread) table.Cell { return row.Cell }) {
		if s.shows(row.Measure) {
			deviation := page.Cell{Text: strings.TrimPrefix(points(row.SD), "+") + display.When(row.SD != nil, " points"), Value: row.SD}
			g.add(row.Doubts, modelCell(row.Model), conditionCell(row.Condition, row.Arm), words(measureName(row.Measure)), page.Count(int64(len(row.Seeds))),
				linked(percentCell(row.Mean), trialsOf(row.Cell)), deviation, percentCell(row.Lowest), percentCell(row.Highest))
		}
	}
	return g.exhibit("seed-spread", "", "The spread over seeds, which order the tools.", s.gradedBy())
}

func (s *Study) passTable() Exhibit {
	const mostColumns = 5
	g := newGrid("Model", "Condition", "Passes with")
	type key struct {
		table.Cell
		measure metric.Key
	}
	all := rowset.Where(s.passes, func(row table.PassK) bool { return row.K <= mostColumns && s.shows(row.Measure) })
	columns := int64(0)
	for _, row := range all {
		columns = max(columns, row.K)
	}
	for k := range columns {
		g.head = append(g.head, "k = "+strconv.FormatInt(k+1, 10))
	}
	for _, rows := range rowset.GroupBy(sorted(s, all, func(row table.PassK) table.Cell { return row.Cell }), func(row table.PassK) key { return key{row.Cell, row.Measure} }) {
		last, rates := rows[len(rows)-1], slices.Repeat([]page.Cell{words("")}, int(columns))
		for i, row := range rows {
			rates[i] = linked(page.Rate(row.Rate, row.Lower, row.Upper, row.NCases), trialsOf(row.Cell))
		}
		g.add(last.Doubts, append([]page.Cell{modelCell(last.Model), conditionCell(last.Condition, last.Arm), words(measureName(last.Measure))}, rates...)...)
	}
	return g.exhibit("pass-k", "", "pass^k: the chance that k trials of one case all pass, with its 95% interval and its cases.", s.gradedBy())
}
