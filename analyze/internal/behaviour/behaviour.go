// Package behaviour shows verify's verdicts and draws each model's behaviour.
package behaviour

import (
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir"
)

// Sections describes the results for the report. A run that has none gets no section.
func Sections(*rundir.Dir) ([]page.Section, error) { return nil, nil }
