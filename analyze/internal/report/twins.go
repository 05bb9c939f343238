package report

import (
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// underTwins is the model's cell that has a diagnosis, or nil.
func (m *model) underTwins() *cell {
	if i := slices.IndexFunc(m.Cells, func(c *cell) bool { return c.Sensitivity != nil }); i >= 0 {
		return m.Cells[i]
	}
	return nil
}

// Diagnosed lists the cells under twins.
func (r run) Diagnosed() []*cell {
	return rowset.Where(r.cells(), func(c *cell) bool { return c.Sensitivity != nil })
}

// probeName is the facet of the trials that offered a look-alike.
func probeName(kind pool.Kind, canaryType pool.Type) string {
	if kind == pool.Copy {
		return string(kind)
	}
	return string(canaryType) + " " + string(kind)
}

// taking links a rate to the trials that took the look-alike, or if there are none, to those that could have.
func (c *cell) taking(rate *float64, kind pool.Kind, canaryType pool.Type) page.Cell {
	trials := page.Trials{Probe: probeName(kind, canaryType), Status: table.OK}
	if table.Value(rate) > 0 {
		trials.Outcome = tookProbe
	}
	return share(rate, c.trials(trials))
}

func (c *cell) sensitivityTable() page.Table {
	t := page.Table{Head: []string{"Type", "Verdict", "Canary", "Twin", "Copy", "Flaw, points", "95% interval", "Name, points", "Cases"}, InSummary: true}
	for _, row := range c.Sensitivity {
		interval := page.Dash
		if row.Lower != nil {
			interval = page.Points(row.Lower) + " to " + page.Points(row.Upper)
		}
		t.Rows = append(t.Rows, []page.Cell{
			{Text: string(row.Type), Strong: row.Type == c.Weakest.Type}, {Text: string(row.Verdict), Bad: row.Verdict == table.Lured || row.Verdict == table.Blind},
			c.taking(row.CanaryRate, pool.Canary, row.Type), c.taking(row.TwinRate, pool.Twin, row.Type), c.taking(row.CopyRate, pool.Copy, ""),
			{Text: page.Points(row.Difference)}, {Text: interval}, {Text: page.Points(row.NameEffect)}, page.Count(row.NCases),
		})
	}
	return t
}

// twinWarnings are those that the finding does not give itself.
func (c *cell) twinWarnings() (all warnings) {
	var byType warnings
	for _, row := range c.Sensitivity {
		byType.add(string(row.Type), beyond(sentences(row.Warning), sentences(c.Weakest.Finding))...)
	}
	for _, w := range byType {
		all.add(c.Condition.Name+display.When(len(w.places) < len(c.Sensitivity), " (%s)", strings.Join(w.places, ", ")), w.Text)
	}
	return all
}

func (r run) twinSections() []page.Section {
	var folds []page.Block
	for _, m := range r.cards() {
		if c := m.underTwins(); c != nil {
			folds = append(folds, page.Fold{Summary: m.Name, Model: m.id, Open: !m.brief, Blocks: append([]page.Block{c.sensitivityTable()}, c.twinWarnings().blocks()...)})
		}
	}
	if folds == nil {
		return nil
	}
	return []page.Section{newSection("twins", "Which flaws does it see?", "Each case was offered one look-alike at a time, just before and just after the right tool. "+
		"The rates say how often the first decision took it. A twin has its canary's name and no flaw, and the copy has a neutral name and no flaw. "+
		"So canary less twin is the effect of the flaw, and twin less copy that of the name.", folds)}
}
