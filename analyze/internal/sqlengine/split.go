package sqlengine

import "github.com/duckdb/duckdb-go/v2/mapping"

// split cuts a script into statements without their semicolons, and drops the empty ones.
// DuckDB's own parser says which semicolons count: those that another statement can follow.
func (db *DB) split(script string) (statements []string) {
	start := 0
	for end := range len(script) + 1 {
		if end < len(script) && script[end] != ';' {
			continue
		}
		statement := script[start:end]
		n, broken := db.parse(statement)
		if end < len(script) {
			if more, _ := db.parse(statement + ";SELECT 1"); more <= n {
				continue
			}
		}
		if n > 0 || broken {
			statements = append(statements, statement)
		}
		start = end + 1
	}
	return statements
}

func (db *DB) parse(script string) (statements mapping.IdxT, broken bool) {
	var parts mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&parts)
	statements = mapping.ExtractStatements(db.conn, script, &parts)
	return statements, statements == 0 && mapping.ExtractStatementsError(parts) != ""
}
