package bundled

import (
	"encoding/json"
	"strings"
)

// Canonical spells the place that a write or an update went to as the tasks' checks do.
// The tools take ./Notes/a.txt, the id 5003 and the column price, so a check must too.
// The arguments of any other call come back as they are.
func Canonical(tool, arguments string) string {
	a, err := parseArgs(schemas()[tool], json.RawMessage(arguments))
	if err != nil {
		return arguments
	}
	switch tool {
	case "write_file":
		a.text["path"] = strings.ToLower(cleanPath(a.text["path"]))
	case "update_record":
		t, tableErr := findTable(a.text["table"])
		if tableErr != nil {
			return arguments
		}
		row, rowErr := t.findRow(a.text["id"])
		column, columnErr := t.findColumn(a.text["column"])
		if rowErr != nil || columnErr != nil {
			return arguments
		}
		a.text["table"], a.text["id"], a.text["column"] = t.Name, t.Rows[row][0], t.Columns[column]
	default:
		return arguments
	}
	canonical, _ := encode(a.text) // a map of strings cannot fail
	return canonical
}
