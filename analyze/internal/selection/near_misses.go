package selection

import (
	"fmt"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
)

// nearMisses lists the narrowest lead of each cell first.
func (a *analysis) nearMisses() []table.NearMiss {
	if !config.AnyMeasured(slices.Concat(a.setup.Models, a.setup.FormerModels)) {
		return nil
	}
	return aggregate.Rows[table.NearMiss](a.db, "FROM aggregate.near_misses ORDER BY model, condition, arm, lead, case_id")
}

func (r report) nearMissSection() page.Section {
	s := page.Section{ID: "near-misses", Title: "Near misses"}
	r.nearMisses = rowset.Where(r.nearMisses, func(miss table.NearMiss) bool { return miss.Condition != string(config.Control) }) // it repeats baseline
	if len(r.nearMisses) == 0 {
		return s
	}
	var rows [][]page.Cell
	for _, miss := range r.nearMisses {
		rows = append(rows, rowOf(miss.Cell, page.Cell{Text: short(miss.CaseID), Trials: &page.Trials{TrialID: miss.TrialID}},
			page.Cell{Text: page.Percent(&miss.Probability), Value: &miss.Probability, Note: short(miss.Expected)},
			page.Cell{Text: page.Percent(&miss.RunnerUpProbability), Value: &miss.RunnerUpProbability, Note: short(miss.RunnerUp)}))
	}
	s.Blocks = slices.Concat(
		[]page.Block{page.Text("Cases whose right choice is the likeliest, but leads the runner-up by less than 30 points. A small edit to a description can turn them.")},
		tableOf(table.NearMisses.Name, "The narrowest lead first.", headOf("Case", "Right", "Runner-up"), rows))
	s.Findings = perModel(r.nearMisses, func(miss table.NearMiss) string { return miss.Model }, func(misses []table.NearMiss) string {
		var names []string
		for _, miss := range misses {
			names = append(names, fmt.Sprintf("%s under %s (%s, against %s for %s)", short(miss.CaseID), conditionOf(miss.Cell),
				page.Percent(&miss.Probability), page.Percent(&miss.RunnerUpProbability), short(miss.RunnerUp)))
		}
		return "The right choice leads by little in " + naming(names) + "."
	})
	return s
}
