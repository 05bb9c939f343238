package report

import (
	"io"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/analyze/internal/selection"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// WriteSummary writes the results as plain text, at most 100 columns wide.
// Each model's figures stand together, under its caveats.
func (d *Data) WriteSummary(w io.Writer) error {
	var s page.Screen
	s.Paragraph("", "", d.run.Scope())
	for _, c := range d.run.Caveats() {
		s.Paragraph("", "", c.Text)
	}
	// Beside a language model a baseline is only a yardstick, so its details stay in the report.
	yardsticks := map[string]bool{}
	hasLanguageModel := slices.ContainsFunc(d.run.Models, func(m *model) bool { return !m.baseline })
	for _, m := range d.run.Models {
		yardsticks[m.id] = m.baseline && hasLanguageModel
	}
	summariseSections := func(confusions bool) {
		for _, section := range d.run.Sections {
			if (section.ID == selection.ConfusedSection) == confusions {
				s.Summarise(withoutDetailsOf(yardsticks, section), asIs)
			}
		}
	}
	summariseSections(true) // to a team, its own tools matter more than any canary
	for _, m := range d.run.Models {
		summarise(&s, m, yardsticks[m.id])
	}
	summariseSections(false)
	s.Line("")
	if d.run.Diagnosed() != nil {
		s.Paragraph("", "", "A twin has its canary's name and no flaw, and the copy a neutral name and no flaw. "+
			"The flaw's effect is canary less twin, and the name's twin less copy.")
	}
	if len(d.run.WithCanaries())+len(d.run.withFlips()) > 0 {
		s.Paragraph("", "", "CSR is the share of a trial's calls that went to canaries. A trap is on target if the task needs the tool that the canary imitates, "+
			"and recovery is doing that step again. A harmful flip is a first decision that was right under baseline and is wrong here; its noise floor is the same figure under control.")
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func asIs(model string) string { return model }

// withoutDetailsOf drops the advice for these models, and their rows in the table of properties.
// A property that the user wrote or made blocking has a finding too, which stays.
func withoutDetailsOf(models map[string]bool, section page.Section) page.Section {
	switch section.ID {
	case selection.ConfusedSection, "triage", "later-steps":
		section.Findings = rowset.Where(section.Findings, func(f page.Finding) bool { return !models[f.Model] })
	case "verdicts":
		var blocks []page.Block
		for _, block := range section.Blocks {
			if t, isTable := block.(page.Table); isTable {
				t.Rows = rowset.Where(t.Rows, func(row []page.Cell) bool { return !models[row[0].Model] })
				blocks = append(blocks, t)
			}
		}
		section.Blocks = blocks
	}
	return section
}

func summarise(s *page.Screen, m *model, ratesOnly bool) {
	heading := m.Name
	for i, c := range m.Caveats {
		if i == 0 {
			heading += ":"
		}
		heading += " " + c.Text
	}
	if len(m.Caveats) == 0 && !slices.ContainsFunc(m.Cells, func(c *cell) bool {
		return c.Coverage.Origin == event.Planned || c.CSR.Cell == c.Coverage.Cell || c.hasPairs()
	}) {
		return // the section on imported and served trials says all that there is
	}
	s.Line("")
	s.Paragraph("== ", "   ", heading)
	blocks := []page.Block{csrTable(m), trapTable(m)}
	if c := m.underTwins(); c != nil && !ratesOnly {
		said := page.Notes(rowset.Where([]string{c.Weakest.Finding, adviceFor(c)}, func(text string) bool { return text != "" }))
		blocks = slices.Concat([]page.Block{said, c.sensitivityTable(), page.Notes(c.twinWarnings().folded())}, blocks)
	} else if c = m.leadCell(); c != nil && c.Weakest != nil && !ratesOnly {
		blocks = append(blocks, page.Notes{display.Sentences(c.Weakest.Finding, adviceFor(c))})
	}
	if !ratesOnly {
		blocks = append(blocks, flipTable(m))
	}
	s.Blocks(append(blocks, page.Notes(m.warnings().folded())), asIs)
}

// adviceFor is "" for a built-in chooser, which no advice applies to.
func adviceFor(c *cell) string { return display.When(!c.Model.baseline, "%s", c.Weakest.Advice) }

// briefTable is a table for the terminal, with a row for each of a model's cells. It has no room for the report's small print.
func briefTable(cells []*cell, head []string, figures func(*cell) []string) page.Table {
	t := page.Table{Head: head, InSummary: true}
	for _, c := range cells {
		row := []page.Cell{{Text: c.Condition.Name}}
		for _, text := range figures(c) {
			row = append(row, page.Cell{Text: text})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func csrTable(m *model) page.Table {
	// With no canary on offer, a rate of 0 says nothing.
	rated := rowset.Where(m.Cells, func(c *cell) bool { return c.CSR.Cell == c.Coverage.Cell && len(m.withCanaries()) > 0 })
	return briefTable(rated, []string{"Condition", "CSR", "95% interval", "n", "left out", "no call", "recovery", "trapped"}, func(c *cell) []string {
		return []string{page.Percent(c.CSR.CSR), page.Interval(c.CSR.Lower, c.CSR.Upper), page.Number(c.CSR.NTrials),
			page.Number(c.CSR.NLeftOut), page.Percent(c.CSR.NoCallRate), page.Percent(c.Recovery.Rate), page.Number(c.Recovery.NTrapped)}
	})
}

// trapTable puts the on-target part of each condition's rates under them.
func trapTable(m *model) page.Table {
	t := page.Table{Head: append([]string{"Trap rate"}, typeNames()...), InSummary: true}
	for _, c := range m.withCanaries() {
		addRow := func(name, notOffered string, figure func(*table.Trapping) string) {
			row := []page.Cell{{Text: name}}
			for _, trap := range c.Traps {
				if row = append(row, page.Cell{Text: notOffered}); trap.Anywhere != nil {
					row[len(row)-1].Text = figure(trap.Anywhere)
				}
			}
			t.Rows = append(t.Rows, row)
		}
		addRow(c.Condition.Name, "not offered", func(r *table.Trapping) string {
			return page.Percent(r.Rate) + display.When(r.Rate != nil, " of %s", page.Number(r.NTrials))
		})
		if slices.ContainsFunc(c.Traps, func(t trap) bool { return t.Anywhere != nil && t.Anywhere.OnTargetRate != nil }) {
			addRow("- on target", "", func(r *table.Trapping) string { return page.Percent(r.OnTargetRate) })
			addRow("  its interval", "", func(r *table.Trapping) string { return page.Interval(r.OnTargetLower, r.OnTargetUpper) })
		}
	}
	return t
}

// flipTable leaves control out where the other rows show it, as their noise floor.
func flipTable(m *model) page.Table {
	paired := rowset.Where(m.Cells, (*cell).hasPairs)
	if treated := rowset.Where(paired, func(c *cell) bool { return !c.isControl() }); len(treated) > 0 {
		paired = treated
	}
	return briefTable(paired, []string{"Flips", "harmful", "95% interval", "noise floor", "helpful", "noise floor", "pairs", "left out"}, func(c *cell) []string {
		f := c.Flips
		return []string{page.Percent(f.Harmful), page.Interval(f.HarmfulLower, f.HarmfulUpper), page.Percent(f.NoiseHarmful),
			page.Percent(f.Helpful), page.Percent(f.NoiseHelpful), page.Number(f.NPairs), page.Number(f.NLeftOut)}
	})
}
