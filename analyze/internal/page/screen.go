package page

import (
	"strings"

	"github.com/rivo/uniseg"

	"toolcanary/internal/util/display"
)

// Indent sets off what belongs to a heading.
const Indent = "  "

const (
	columns = 100
	gap     = "  "
)

// Screen lays out plain text that fits a terminal of that many columns.
type Screen struct{ strings.Builder }

// Fits reports whether a line needs no wrapping.
func Fits(line string) bool { return uniseg.StringWidth(line) <= columns }

// Paragraph wraps text, with first before its first line and rest before the others.
func (s *Screen) Paragraph(first, rest, text string) {
	line, empty := first, true
	for word := range strings.FieldsSeq(text) {
		if !empty && Fits(line+" "+word) {
			line += " " + word
			continue
		}
		if !empty {
			s.Line(line)
			line = rest
		}
		// A word that is longer than a line is broken where the line ends.
		for letters := uniseg.NewGraphemes(word); letters.Next(); line += letters.Str() {
			if uniseg.StringWidth(line)+letters.Width() > columns {
				s.Line(line)
				line = rest
			}
		}
		empty = false
	}
	s.Line(line)
}

// Line writes text as it is.
func (s *Screen) Line(text string) { s.WriteString(strings.TrimRight(text, " ") + "\n") }

// Table aligns rows, of which the first is the header; with no other it writes
// nothing. Columns that do not fit go on in a second table under the same row names.
func (s *Screen) Table(rows [][]string) {
	const longestCell = 40 // so that a name and one column always fit
	if len(rows) < 2 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			for limit := longestCell; uniseg.StringWidth(row[i]) > longestCell; limit-- {
				row[i] = display.Shorten(row[i], limit)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	for from, to := 1, 1; from < len(widths); from = to {
		for used := len(Indent) + widths[0]; to < len(widths) && used+len(gap)+widths[to] <= columns; to++ {
			used += len(gap) + widths[to]
		}
		s.Line("")
		for _, row := range rows {
			padding := func(i int) string { return strings.Repeat(" ", widths[i]-uniseg.StringWidth(row[i])) }
			line := Indent + row[0] + padding(0)
			for i := from; i < to; i++ {
				line += gap + padding(i) + row[i]
			}
			s.Line(line)
		}
	}
}
