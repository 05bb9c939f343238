package sqlformat

import (
	"strings"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/util/csvfile"
)

// writeCSV does its own quoting, since encoding/csv cannot tell NULL from "".
func writeCSV(out output, query *sqlengine.Query) error {
	cells, isNumber := make([]string, len(query.Columns)), numeric(query.Columns)
	endRow := func() error { return out.print(strings.Join(cells, ",") + "\n") }
	for i, column := range query.Columns {
		cells[i] = csvfile.Field(column.Name)
	}
	if err := endRow(); err != nil {
		return err
	}
	return query.TextRows(asIs, func(row []sqlengine.Text) error {
		for i, text := range row {
			if cells[i] = text.Value; !text.Null && !isNumber[i] {
				cells[i] = csvfile.Field(text.Value)
			}
		}
		return endRow()
	})
}
