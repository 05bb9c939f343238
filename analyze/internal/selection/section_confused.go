package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// ConfusedSection is the ID of the section on a team's own tools that a model takes for each other.
const ConfusedSection = "confused-tools"

// ownTools gives the description of each real tool, and none of the bundled ones, which nobody can repair.
func ownTools(dir *rundir.Dir) (descriptions map[string]string, err error) {
	if !dir.Exists(rundir.PlanFile) {
		return nil, nil
	}
	setup, err := plan.Load(dir)
	if err != nil || setup.Suite == config.PaperSuite {
		return nil, err
	}
	descriptions = map[string]string{}
	for _, t := range setup.RealTools() {
		descriptions[t.Name] = t.Description
	}
	return descriptions, nil
}

func (r report) confusedSection(descriptions map[string]string) page.Section {
	s := page.Section{ID: ConfusedSection, Title: "Real tools that are confused"}
	isReal := func(name string) bool { _, found := descriptions[name]; return found }
	described := func(name string) string {
		const longest = 120
		return fmt.Sprintf("%s (“%s”)", short(name), display.Shorten(excerpt(descriptions[name]), longest))
	}
	var rows [][]page.Cell
	for _, cell := range r.leading() {
		pairs := rowset.Where(r.confusions, func(row table.Confusion) bool {
			if row.Split != (table.Split{Cell: cell}) || row.Correct || !occurred(row.Proportion) {
				return false
			}
			right := strings.Split(row.Expected, orElse) // tools come before other decisions
			return isReal(row.Chosen) && !slices.Contains(right, row.Chosen) && isReal(right[0])
		})
		isRandom := func(m table.Model) bool { return m.Model == cell.Model && m.Baseline == string(config.Random) }
		if len(pairs) == 0 || slices.ContainsFunc(r.models, isRandom) { // no description would help it
			continue
		}
		slices.SortStableFunc(pairs, func(a, b table.Confusion) int {
			return cmp.Compare(expectedHits(b.Proportion), expectedHits(a.Proportion))
		})
		var taken int64
		for _, row := range pairs {
			right, _, _ := strings.Cut(row.Expected, orElse)
			taken, rows = taken+row.NHits, append(rows, rowOf(cell,
				page.Cell{Text: short(row.Expected), Note: excerpt(descriptions[right])}, page.Cell{Text: short(row.Chosen), Note: excerpt(descriptions[row.Chosen])},
				page.Cell{Text: amountOf(row.Proportion), Trials: choosing(row)}))
		}
		// Under probabilities a tool may have a chance, and never have been taken.
		if top := slices.MaxFunc(pairs, func(a, b table.Confusion) int { return cmp.Compare(a.NHits, b.NHits) }); taken > 0 {
			right, _, _ := strings.Cut(top.Expected, orElse)
			s.Findings = append(s.Findings, page.Finding{Model: cell.Model, Text: fmt.Sprintf(
				"Under %s it%s began with the wrong one of your tools in %s trials, most often %s in place of %s. "+
					"toolcanary test lists the failing cases, and toolcanary repair --out repaired.json looks for descriptions that tell the tools apart.",
				conditionOf(cell), page.Origin(r.models, cell.Model), outOf(taken, r.rate(cell, accuracy).NTrials), described(top.Chosen), described(right))})
		}
	}
	s.Blocks = tableOf(table.Confusions.Name, "Mend the descriptions before you change a case.", headOf("Expected", "Chosen", "Trials"), rows)
	return s
}
