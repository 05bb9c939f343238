// Package analyze is the last stage: it turns a run's fact tables into rates
// with intervals and a report, and answers SQL over runs.
package analyze

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"

	"toolcanary/analyze/internal/certify"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/queries"
)

const (
	viewsFile = "views.sql"
	// summaryFile spares a run that is up to date from reading its trials again.
	summaryFile = rundir.ReportDir + "/summary.txt"
)

//go:embed views_header.sql
var viewsHeader string

// Options says which run to analyze. A nil writer discards.
type Options struct {
	Dir     string
	Summary io.Writer
	Log     io.Writer
}

// Run writes the result tables, the report and views.sql unless they are up to
// date, and then prints the summary. It needs ingest, and does without verify.
func Run(ctx context.Context, opts Options) error {
	dir, release, err := table.OpenAfter(rundir.Ingest, opts.Dir)
	if err != nil {
		return err
	}
	defer release()
	if err := table.CheckFiles(dir, table.Of(rundir.Verify)); err != nil {
		return err
	}

	inputs := slices.Concat(table.FilesOf(rundir.Ingest), table.FilesOf(rundir.Verify), plan.Files)
	skipped, err := dir.Derive(rundir.Analyze, inputs, "", func() ([]string, error) {
		outputs, flips, err := writeResults(ctx, dir)
		if err != nil {
			return nil, err
		}
		return append(outputs, rundir.ReportFile, summaryFile, viewsFile), cmp.Or(writeReport(ctx, dir, flips), writeViews(dir))
	})
	if err != nil {
		return err
	}
	outcome := "wrote the results and the report"
	if skipped {
		outcome = "up to date"
	}
	fmt.Fprintln(orDiscard(opts.Log), "analyze:", outcome)

	summary, err := dir.ReadFile(summaryFile)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(orDiscard(opts.Summary), display.Block(string(summary))+"Report:", display.Line(dir.LocalPath(rundir.ReportFile)))
	return cmp.Or(err, certify.Check(dir))
}

func orDiscard(w io.Writer) io.Writer { return cmp.Or(w, io.Discard) }

func writeViews(dir *rundir.Dir) error {
	script := []byte(viewsHeader)
	for _, view := range queries.Views {
		if view.Available(dir) {
			script = append(script, view.Definition()...)
		}
	}
	for _, derived := range queries.AllDerived() {
		script = append(script, "\n"+derived.Definition...)
	}
	return dir.CommitBytes(viewsFile, script)
}
