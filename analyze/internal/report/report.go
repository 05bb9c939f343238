// Package report shows a run's results to people.
package report

import (
	"io"

	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// Data is what the report and the summary show.
type Data struct{ results table.Results }

// Load gathers a run's data.
func Load(_ *rundir.Dir, results table.Results) (*Data, error) { return &Data{results: results}, nil }

// WriteHTML writes the report. It has no content yet.
func (d *Data) WriteHTML(w io.Writer) error {
	_, err := io.WriteString(w, "<!doctype html>\n")
	return err
}

// WriteSummary writes the terminal summary. It has no content yet.
func (d *Data) WriteSummary(io.Writer) error { return nil }
