package page

import "toolcanary/internal/util/display"

// Summarise writes a section's findings, and its blocks. name labels a model.
func (s *Screen) Summarise(section Section, name func(model string) string) {
	var body Screen
	body.Blocks(section.Blocks, name)
	if section.Findings != nil {
		body.Line("")
	}
	for _, finding := range section.Findings {
		if finding.Model != "" {
			finding.Text = name(finding.Model) + ": " + finding.Text
		}
		body.Paragraph(Indent, Indent+Indent, display.Line(finding.Text))
	}
	if body.Len() > 0 {
		s.Line("")
		s.Paragraph("== ", "   ", display.Line(section.Title))
		s.WriteString(body.String())
	}
}

// Blocks writes the notes, and the tables that ask to be in the summary.
func (s *Screen) Blocks(blocks []Block, name func(model string) string) {
	for _, block := range blocks {
		if table, ok := block.(Table); ok && table.InSummary {
			s.Table(table.lines(name))
		} else if notes, ok := block.(Notes); ok && len(notes) > 0 {
			s.Line("")
			for _, note := range notes {
				s.Paragraph(Indent, Indent+Indent, display.Line(note))
			}
		}
	}
}

func (t Table) lines(name func(model string) string) [][]string {
	lines := [][]string{nil}
	for _, head := range t.Head {
		lines[0] = append(lines[0], display.Line(head))
	}
	for _, row := range t.Rows {
		line := make([]string, len(t.Head))
		for i, cell := range row {
			if cell.Model != "" {
				cell.Text = name(cell.Model)
			}
			if cell.Note != "" {
				cell.Text += " (" + cell.Note + ")"
			}
			line[i] = display.Line(cell.Text)
		}
		lines = append(lines, line)
	}
	return lines
}
