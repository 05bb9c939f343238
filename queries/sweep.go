package queries

import (
	"embed"
	"strings"
)

//go:embed sweep/*.sql
var sweepFiles embed.FS

// SweepScript defines the views over all the nights of a sweep. They read the folder
// in the DuckDB variable sweep, which the first line of each file defaults to the current one.
func SweepScript() string {
	var script strings.Builder
	entries, _ := sweepFiles.ReadDir("sweep") // embedded, so it is there
	for _, entry := range entries {
		content, _ := sweepFiles.ReadFile("sweep/" + entry.Name())
		script.Write(content)
	}
	return script.String()
}
