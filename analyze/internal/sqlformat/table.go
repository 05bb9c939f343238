package sqlformat

import (
	"strings"

	"github.com/rivo/uniseg"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/util/display"
)

const (
	rowsPerPage  = 10000 // measured together; a later page can only widen a column
	widestColumn = 80    // a longer cell is shown whole, and pushes the rest of its row along
)

type textTable struct {
	header  []string // nil once it is written
	page    [][]string
	widths  []int
	toRight []bool
}

func writeTable(out output, query *sqlengine.Query) error {
	t := textTable{widths: make([]int, len(query.Columns)), toRight: numeric(query.Columns)}
	for i, column := range query.Columns {
		t.header = append(t.header, t.measured(i, column.Name))
	}
	err := query.TextRows(asIs, func(row []sqlengine.Text) error {
		cells := make([]string, len(row))
		for i, text := range row {
			if text.Null {
				text.Value = "NULL"
			}
			cells[i] = t.measured(i, text.Value)
		}
		if t.page = append(t.page, cells); len(t.page) < rowsPerPage {
			return nil
		}
		return t.flush(out)
	})
	if err != nil {
		return err
	}
	return t.flush(out)
}

// measured returns text as a cell shows it, and makes room for it in its column.
func (t *textTable) measured(column int, text string) string {
	text = display.Line(text)
	t.widths[column] = max(t.widths[column], min(uniseg.StringWidth(text), widestColumn))
	return text
}

func (t *textTable) flush(out output) error {
	if t.header != nil {
		rule := make([]string, len(t.widths))
		for i, width := range t.widths {
			rule[i] = strings.Repeat("-", width)
		}
		t.header, t.page = nil, append([][]string{t.header, rule}, t.page...)
	}
	for _, cells := range t.page {
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(0, t.widths[i]-uniseg.StringWidth(cell)))
			if t.toRight[i] {
				cells[i] = padding + cell
			} else if i < len(cells)-1 {
				cells[i] = cell + padding
			}
		}
		if err := out.print(strings.Join(cells, "  ") + "\n"); err != nil {
			return err
		}
	}
	t.page = t.page[:0]
	return nil
}
