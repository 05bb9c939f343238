package report

import (
	"io"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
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
		summarise(&s, m, yardsticks[m.id])
	}
	for _, section := range d.run.Sections {
		s.Summarise(withoutDetailsOf(yardsticks, section), func(model string) string { return model })
	}
	s.Line("")
	if len(d.run.WithCanaries())+len(d.run.WithFlips()) > 0 {
		s.Paragraph("", "", "CSR is the share of a trial's calls that went to canaries. A harmful flip is a first decision "+
			"that was right under baseline and is wrong here; its noise floor is the same figure under control.")
	}
	_, err := io.WriteString(w, s.String())
	return err
}

// withoutDetailsOf drops the advice for these models, and their rows in the table of properties.
// A property that the user wrote or made blocking has a finding too, which stays.
func withoutDetailsOf(models map[string]bool, section page.Section) page.Section {
	switch section.ID {
	case "triage", "later-steps":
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
	s.Table(csrRows(m))
	s.Table(trapRows(m))
	if !ratesOnly {
		notes(s, findings(m).under("Under "))
		s.Table(flipRows(m))
	}
	notes(s, m.warnings().folded())
}

// findings gives every condition that names a weakest type, and one that may
// not: full, where all types meet in every case, or else the first with a rate.
func findings(m *model) (all warnings) {
	cells := rowset.Where(m.Cells, func(c *cell) bool { return c.Weakest != nil && c.CSR.CSR != nil })
	full := slices.IndexFunc(cells, func(c *cell) bool { return c.Coverage.Condition == string(config.Full) })
	for i, c := range cells {
		if c.Weakest.Type != "" || i == max(full, 0) {
			all.add(c.Condition.Name, c.Weakest.Finding)
		}
	}
	return all
}

func notes(s *page.Screen, paragraphs []string) {
	if len(paragraphs) > 0 {
		s.Line("")
	}
	for _, text := range paragraphs {
		s.Paragraph(page.Indent, page.Indent+page.Indent, text)
	}
}

func csrRows(m *model) [][]string {
	rows := [][]string{{"Condition", "CSR", "95% interval", "n", "left out", "no call", "recovery", "trapped"}}
	// With no canary on offer, a rate of 0 says nothing.
	for _, c := range rowset.Where(m.Cells, func(c *cell) bool { return c.CSR.Cell == c.Coverage.Cell && len(m.WithCanaries()) > 0 }) {
		rows = append(rows, []string{c.Condition.Name, page.Percent(c.CSR.CSR), page.Interval(c.CSR.Lower, c.CSR.Upper), page.Number(c.CSR.NTrials),
			page.Number(c.CSR.NLeftOut), page.Percent(c.CSR.NoCallRate), page.Percent(c.Recovery.Rate), page.Number(c.Recovery.NTrapped)})
	}
	return rows
}

func trapRows(m *model) [][]string {
	rows := [][]string{{"Trap rate"}}
	for _, kind := range pool.Types {
		rows[0] = append(rows[0], string(kind))
	}
	for _, c := range m.WithCanaries() {
		row := []string{c.Condition.Name}
		for _, t := range c.Traps {
			switch {
			case t.Anywhere == nil:
				row = append(row, "not offered")
			case t.Anywhere.Rate == nil:
				row = append(row, page.Dash)
			default:
				row = append(row, page.Percent(t.Anywhere.Rate)+" of "+page.Number(t.Anywhere.NTrials))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// flipRows leaves control out where the other rows show it, as their noise floor.
func flipRows(m *model) [][]string {
	rows := [][]string{{"Flips", "harmful", "95% interval", "noise floor", "helpful", "noise floor", "pairs", "left out"}}
	paired := rowset.Where(m.Cells, (*cell).hasPairs)
	if treated := rowset.Where(paired, func(c *cell) bool { return !c.IsControl() }); len(treated) > 0 {
		paired = treated
	}
	for _, c := range paired {
		f := c.Flips
		rows = append(rows, []string{c.Condition.Name, page.Percent(f.Harmful), page.Interval(f.HarmfulLower, f.HarmfulUpper), page.Percent(f.NoiseHarmful),
			page.Percent(f.Helpful), page.Percent(f.NoiseHelpful), page.Number(f.NPairs), page.Number(f.NLeftOut)})
	}
	return rows
}

// IsControl reports whether the cell's flips are the noise floor.
func (c *cell) IsControl() bool { return c.Coverage.Condition == string(config.Control) }
