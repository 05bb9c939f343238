package sqlengine

import (
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// statement is a part of a script.
type statement struct {
	text string
	line int // on which text begins, from 1
}

// split cuts a script that parses into statements without their semicolons, and drops the empty ones.
// DuckDB's own parser says which semicolons count: those that another statement can follow.
func (db *DB) split(script string) (statements []statement) {
	start, line := 0, 1
	for end := range len(script) + 1 {
		if end < len(script) && script[end] != ';' {
			continue
		}
		text := script[start:end]
		n, _ := db.parse(text)
		if end < len(script) {
			if more, _ := db.parse(text + ";SELECT 1"); more <= n {
				continue
			}
		}
		if n > 0 {
			statements = append(statements, statement{text, line})
		}
		start, line = end+1, line+strings.Count(text, "\n")
	}
	return statements
}

// parse counts the statements of a script, or says why it cannot.
func (db *DB) parse(script string) (statements mapping.IdxT, complaint Error) {
	var parts mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&parts)
	if statements = mapping.ExtractStatements(db.conn, script, &parts); statements > 0 {
		return statements, ""
	}
	return 0, Error(mapping.ExtractStatementsError(parts))
}
