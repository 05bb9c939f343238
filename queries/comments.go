package queries

import (
	"regexp"
	"strings"
)

// columnName ends the last line of a column: a name, perhaps after a table's or in quotes.
var columnName = regexp.MustCompile(`(\w+)"?,?$`)

// Comments returns what the view's file says of a row, and of each column by name.
// They are the only source of the manual's page of views, and of query --describe.
func (v View) Comments() (row string, columns map[string]string) {
	row, body := leadingComment(v.Definition())
	body, _, _ = strings.Cut(body, "\nFROM ")
	columns = map[string]string{}
	last := ""
	for line := range strings.Lines(body) {
		code, comment, found := strings.Cut(line, " -- ")
		if name := columnName.FindStringSubmatch(strings.TrimSpace(code)); found && name != nil {
			last = name[1]
		}
		if found { // alone on its line, a comment goes on from the one above
			columns[last] = strings.TrimSpace(columns[last] + " " + comment)
		}
	}
	return row, columns
}

// leadingComment parts the comment lines that open some SQL, joined into one, from the rest.
func leadingComment(sql string) (comment, rest string) {
	rest = strings.TrimSpace(sql)
	for strings.HasPrefix(rest, "--") {
		var line string
		line, rest, _ = strings.Cut(rest[len("--"):], "\n")
		comment += line
	}
	return strings.TrimSpace(comment), rest
}
