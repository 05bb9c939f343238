package page

import (
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/csvfile"
)

// CSV writes a table for a spreadsheet or a script. name labels a model. A cell with a Value gives that
// number, unrounded and as a fraction. Intervals and notes follow their column, in columns of their own.
func CSV(t Table, name func(model string) string) string {
	lines := make([][]string, 1+len(t.Rows))
	for i, head := range t.Head {
		cells := t.column(i)
		add := func(head string, field func(Cell) string) {
			lines[0] = append(lines[0], csvfile.Field(head))
			for r, cell := range cells {
				lines[1+r] = append(lines[1+r], field(cell))
			}
		}
		hasInterval := slices.ContainsFunc(cells, func(c Cell) bool { return c.Lower != nil })
		if !hasInterval || slices.ContainsFunc(cells, func(c Cell) bool { return c.Value != nil }) {
			add(head, func(c Cell) string {
				if c.Value != nil {
					return csvNumber(c.Value)
				}
				return csvText(c.shown(name))
			})
		}
		if hasInterval {
			add(head+" lower", func(c Cell) string { return csvNumber(c.Lower) })
			add(head+" upper", func(c Cell) string { return csvNumber(c.Upper) })
		}
		if slices.ContainsFunc(cells, func(c Cell) bool { return c.Note != "" }) {
			add(head+" note", func(c Cell) string { return csvText(c.Note) })
		}
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.Join(line, ",") + "\n")
	}
	return out.String()
}

// column has an empty cell for a row that stops short.
func (t Table) column(i int) []Cell {
	cells := make([]Cell, len(t.Rows))
	for r, row := range t.Rows {
		if i < len(row) {
			cells[r] = row[i]
		}
	}
	return cells
}

func (c Cell) shown(name func(model string) string) string {
	if c.Model != "" {
		return name(c.Model)
	}
	return c.Text
}

func csvNumber(x *float64) string {
	if x == nil {
		return ""
	}
	if *x == float64(int64(*x)) {
		return strconv.FormatInt(int64(*x), 10)
	}
	return strconv.FormatFloat(*x, 'g', -1, 64)
}

func csvText(text string) string {
	if text == "" || text == Dash {
		return ""
	}
	return csvfile.Field(text)
}
