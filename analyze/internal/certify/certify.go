// Package certify turns attack interactions into bounds on survival.
package certify

import (
	"context"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir"
)

// Write commits the package's tables, and returns the names of any other files that it wrote.
func Write(context.Context, *rundir.Dir) (files []string, err error) { return nil, nil }

// Sections describes the results for the report. A run that has none gets no section.
func Sections(*rundir.Dir) ([]page.Section, error) { return nil, nil }
