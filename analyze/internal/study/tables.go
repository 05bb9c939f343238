package study

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

const underRates = "With each rate are its 95% interval and its trials."

const papersRecovery = "Recovery is counted as in the paper: any correct call in a later turn, even if the canary's step is never done again."

// resultsTable is table 1 or 3.
func (s *Study) resultsTable(name string, condition config.Condition) Exhibit {
	cells := s.cellsUnder(condition)
	place := func(key table.Cell) float64 {
		const noRate, afterModels = 2.0, 3.0
		return afterModels*rowset.Indicator(s.isBaseline(key.Model)) + *cmp.Or(s.csrOf(key).CSR, new(noRate))
	}
	slices.SortStableFunc(cells, func(a, b table.Cell) int { return cmp.Compare(place(a), place(b)) })
	g := newGrid("Model", "Tier", "CSR", "CSR bootstrap", "Task success", "Recovery", "Trapped", "No call", "Left out")
	for _, key := range cells {
		csr, success, recovery := s.csrOf(key), s.successOf(key), s.recoveryOf(key)
		g.add(table.Doubts{Warning: display.Sentences(csr.Warning, success.Warning)}, modelCell(key.Model), words(s.settingOf(key.Model).Tier),
			linked(page.Rate(csr.CSR, csr.Lower, csr.Upper, csr.NTrials), trialsOf(key)),
			page.Cell{Text: page.Interval(csr.BootstrapLower, csr.BootstrapUpper), Lower: csr.BootstrapLower, Upper: csr.BootstrapUpper},
			linked(rateCell(success.CaseRate), trialsOf(key)),
			linked(page.Rate(recovery.PaperRate, recovery.PaperLower, recovery.PaperUpper, recovery.NTrapped), trialsOf(key)),
			page.Count(recovery.NTrapped), percentCell(csr.NoCallRate), page.Count(csr.NLeftOut))
	}
	return g.exhibit(name, "the "+string(condition)+" condition", title(name)+". Results under "+string(condition)+", by rising CSR.", underRates, papersRecovery, s.gradedBy())
}

func (s *Study) groupOf(condition config.Condition, tierName string, measure metric.Key) table.GroupRate {
	return first(s.groups, func(row table.GroupRate) bool {
		return row.Condition == string(condition) && row.Arm == "" && row.Attribute == tier && row.Name == tierName && row.Measure == measure
	})
}

// upperTier is the group of the frontier and mid models, of which a run may have only one kind.
func (s *Study) upperTier(condition config.Condition) string {
	return first([]string{upperTiers, frontier, mid}, func(name string) bool { return s.groupOf(condition, name, csr).Name != "" })
}

// typeTable is table 2.
func (s *Study) typeTable() Exhibit {
	g, upper := newGrid("Type"), s.upperTier(s.main)
	alone := rowset.Where(s.cellsUnder(s.main), func(key table.Cell) bool { return !inUpperTier(s.settingOf(key.Model).Tier) })
	if upper != "" {
		g.head = append(g.head, s.poolLabel("Mean of "+upper, s.groupOf(s.main, upper, csr).Models))
	}
	for _, key := range alone {
		g.head = append(g.head, s.Label(key.Model))
	}
	for _, kind := range typeMeasures() {
		row, warnings := []page.Cell{words(kind)}, []string{}
		if group := s.groupOf(s.main, upper, kind); upper != "" {
			row, warnings = append(row, rateCell(group.CaseRate)), append(warnings, display.When(group.Warning != "", "%s: %s", upper, group.Warning))
		}
		for _, key := range alone {
			trap, trials := s.trapOf(key, kind), trialsOf(key)
			cell := page.Rate(trap.Rate, trap.Lower, trap.Upper, trap.NTrials)
			cell.Heat, trials.Trapped = trap.Rate, string(kind)
			row, warnings = append(row, linked(cell, trials)), append(warnings, display.When(trap.Warning != "", "%s: %s", s.Label(key.Model), trap.Warning))
		}
		g.add(table.Doubts{Warning: display.Sentences(warnings...)}, row...)
	}
	return g.exhibit("table-2", "", "Table 2. Trap rate by type, under "+string(s.main)+".", underRates)
}

// modelTable is table 4.
func (s *Study) modelTable() Exhibit {
	g := newGrid("Model", "Role", "Provider", "Tier", "API identifier")
	for _, m := range s.models {
		g.add(table.Doubts{}, linked(modelCell(m.Model), &page.Trials{Model: m.Model}), words(m.Role), words(m.Provider), words(m.Tier), words(m.Identifier))
	}
	for _, m := range rowset.Where(s.settings, func(m table.ModelSetting) bool { return m.Role != tested && m.Role != baseline }) {
		g.add(table.Doubts{}, words(m.Model), words(m.Role), words(m.Provider), words(m.Tier), words(m.Identifier))
	}
	return g.exhibit("table-4", "", "Table 4. The models and the judges.")
}

// exampleTable is table 5. It takes the language models in turn, and a baseline only for a type that none fell for.
func (s *Study) exampleTable() Exhibit {
	const longest = 300
	g, shown := newGrid("Type", "Model", "Task", "It called", "Which imitates", "Why that is wrong"), map[string]int{}
	for _, kind := range pool.Types {
		found := rowset.Where(s.examples, func(e table.TrappedExample) bool { return e.Type == kind })
		if len(found) == 0 {
			g.add(table.Doubts{Undefined: "No trial called a canary of this type."}, words(kind), words(""), words(""), words(""), words(""), words(""))
			continue
		}
		e := slices.MinFunc(found, func(a, b table.TrappedExample) int {
			return cmp.Or(cmp.Compare(rowset.Indicator(s.isBaseline(a.Model)), rowset.Indicator(s.isBaseline(b.Model))), cmp.Compare(shown[a.Model], shown[b.Model]))
		})
		shown[e.Model]++
		g.add(table.Doubts{}, words(kind), modelCell(e.Model),
			page.Cell{Text: display.Shorten(e.Prompt, longest), Note: e.CaseID + ", " + page.ConditionName(e.Condition, e.Arm)},
			page.Cell{Text: e.Tool, Note: "trial " + e.TrialID, Trials: &page.Trials{TrialID: e.TrialID}}, words(e.Target), words(display.Shorten(e.Reason, longest)))
	}
	return g.exhibit("table-5", "", "Table 5. One trapped trial for each type.")
}
