package sqlformat

import (
	"strings"

	"toolcanary/analyze/internal/sqlengine"
)

// writeCSV does its own quoting, since encoding/csv cannot tell NULL from "".
func writeCSV(out output, query *sqlengine.Query) error {
	cells, isNumber := make([]string, len(query.Columns)), numeric(query.Columns)
	endRow := func() error { return out.print(strings.Join(cells, ",") + "\n") }
	for i, column := range query.Columns {
		cells[i] = csvText(column.Name)
	}
	if err := endRow(); err != nil {
		return err
	}
	return query.TextRows(asIs, func(row []sqlengine.Text) error {
		for i, text := range row {
			if cells[i] = text.Value; !text.Null && !isNumber[i] {
				cells[i] = csvText(text.Value)
			}
		}
		return endRow()
	})
}

// csvText keeps a spreadsheet from reading text as a formula. Semicolons and
// tabs are quoted too, because some spreadsheets start a new cell at them.
func csvText(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		text = "'" + text
	}
	if text == "" || strings.ContainsAny(text, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
