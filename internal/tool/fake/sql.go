package fake

import (
	"regexp"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

var (
	sqlSelect    = regexp.MustCompile(`(?is)^\s*select\s+(?:distinct\s+)?(.+?)\s+from\s+(\S*)`)
	sqlChange    = regexp.MustCompile(`(?is)^\s*(?:(insert\s+into|update\s+\S+\s+set|delete\s+from)|(?:create|drop|alter)\s+(?:table|index|view))\s`)
	sqlBrackets  = regexp.MustCompile(`\([^()]*\)`)
	sqlLastName  = regexp.MustCompile(`(\w+|\*)\W*$`)
	sqlAggregate = regexp.MustCompile(`(?i)^\s*(count|sum|avg|min|max|round)\b`)
	sqlGroups    = regexp.MustCompile(`(?i)\bgroup\s+by\b`)
	sqlLimit     = regexp.MustCompile(`(?i)\blimit\s+(\d+)`)
	sqlEquals    = regexp.MustCompile(`(\w+)\s*=\s*('[^']*'|\d+\b)`)
)

// sqlResult answers a statement with rows that have its own columns. It returns nil for text that is no plain statement.
func (m *maker) sqlResult(statement string) *tree.Node {
	if change := sqlChange.FindStringSubmatch(statement); change != nil && change[1] != "" {
		return success().Set("rows_affected", whole(1))
	} else if change != nil {
		return success()
	}
	// What stands in brackets names no column.
	flat := sqlBrackets.ReplaceAllString(sqlBrackets.ReplaceAllString(statement, " "), " ")
	selected := sqlSelect.FindStringSubmatch(flat)
	if selected == nil {
		return nil
	}
	count, fixed := 3, tree.NewObject()
	for _, condition := range sqlEquals.FindAllStringSubmatch(statement, maxItems) {
		value := tree.NewString(strings.Trim(condition[2], "'"))
		if number, err := strconv.Atoi(condition[2]); err == nil {
			value = whole(number)
		}
		if fixed.Set(condition[1], value); condition[1] == "id" || condition[1] == "email" {
			count = 1
		}
	}
	if sqlAggregate.MatchString(selected[1]) && !sqlGroups.MatchString(flat) {
		count = 1
	}
	if limit := sqlLimit.FindStringSubmatch(flat); limit != nil {
		most, _ := strconv.Atoi(limit[1])
		count = min(count, most)
	}
	columns := strings.Split(strings.ReplaceAll(selected[1], "*", "id,created_at"), ",")
	rows := tree.NewList()
	for range count {
		row := tree.NewObject()
		m.scope.listed = true
		m.enter(selected[2]) // the name of a customer is a person's
		for _, column := range columns[:min(len(columns), maxItems)] {
			switch name := sqlLastName.FindStringSubmatch(column); {
			case name == nil:
			case fixed.Get(name[1]) != nil:
				row.Set(name[1], fixed.Get(name[1]))
			case sqlAggregate.MatchString(column) || lastWord(name[1]) == "id":
				row.Set(name[1], m.number("number", nil, true))
			default:
				row.Set(name[1], m.value(name[1], nil, 1))
			}
		}
		rows.Items = append(rows.Items, row)
	}
	return tree.NewObject().Set("rows", rows)
}
