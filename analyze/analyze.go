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

	"toolcanary/analyze/internal/agreement"
	"toolcanary/analyze/internal/behaviour"
	"toolcanary/analyze/internal/certify"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/report"
	"toolcanary/analyze/internal/selection"
	"toolcanary/analyze/internal/study"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
	"toolcanary/queries"
)

const viewsFile = "views.sql"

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
	dir, release, err := rundir.OpenAfter(rundir.Ingest, opts.Dir)
	if err != nil {
		return err
	}
	defer release()

	inputs := slices.Concat(table.FilesOf(rundir.Ingest), table.FilesOf(rundir.Verify), plan.Files)
	var data *report.Data
	skipped, err := dir.Derive(rundir.Analyze, inputs, "", func() (outputs []string, err error) {
		if outputs, err = writeResults(ctx, dir); err != nil {
			return nil, err
		}
		if data, err = loadReport(dir); err != nil {
			return nil, err
		}
		return append(outputs, rundir.ReportFile, viewsFile), cmp.Or(dir.Commit(rundir.ReportFile, data.WriteHTML), writeViews(dir))
	})
	outcome := "wrote the results and the report"
	if skipped {
		outcome = "up to date"
		data, err = loadReport(dir)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(orDiscard(opts.Log), "analyze:", outcome)

	summary := orDiscard(opts.Summary)
	if err := data.WriteSummary(summary); err != nil {
		return err
	}
	_, err = fmt.Fprintln(summary, "Report:", termtext.Line(dir.LocalPath(rundir.ReportFile)))
	return cmp.Or(err, certify.Check(dir))
}

func orDiscard(w io.Writer) io.Writer { return cmp.Or(w, io.Discard) }

// resultFile moves one field of table.Results to and from its table.
type resultFile struct {
	write, read func(*rundir.Dir) error
}

func fileOf[Row any](t table.Table[Row], rows *[]Row) resultFile {
	return resultFile{
		write: func(dir *rundir.Dir) error { return t.Write(dir, *rows) },
		read: func(dir *rundir.Dir) (err error) {
			*rows, err = t.Read(dir)
			return err
		},
	}
}

func resultFiles(r *table.Results) []resultFile {
	return []resultFile{
		fileOf(table.CSRs, &r.CSR),
		fileOf(table.TrapRates, &r.TrapRates),
		fileOf(table.TrapPositions, &r.TrapPositions),
		fileOf(table.Recoveries, &r.Recovery),
		fileOf(table.FlipRates, &r.Flips),
		fileOf(table.WeakestTypes, &r.Weakest),
	}
}

func writeResults(ctx context.Context, dir *rundir.Dir) (names []string, err error) {
	results, err := metrics.Compute(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, file := range resultFiles(&results) {
		if err := file.write(dir); err != nil {
			return nil, err
		}
	}
	for _, write := range []func(context.Context, *rundir.Dir) ([]string, error){selection.Write, certify.Write, study.Write, agreement.Write} {
		files, err := write(ctx, dir)
		if err != nil {
			return nil, err
		}
		names = append(names, files...)
	}
	return append(names, table.FilesOf(rundir.Analyze)...), nil
}

// loadReport reads the results back, so that the report shows what the views do.
func loadReport(dir *rundir.Dir) (*report.Data, error) {
	var results table.Results
	for _, file := range resultFiles(&results) {
		if err := file.read(dir); err != nil {
			return nil, err
		}
	}
	var all []page.Section
	for _, describe := range []func(*rundir.Dir) ([]page.Section, error){selection.Sections, certify.Sections, study.Sections, agreement.Sections, behaviour.Sections} {
		sections, err := describe(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, sections...)
	}
	return report.Load(dir, results, all...)
}

func writeViews(dir *rundir.Dir) error {
	script := []byte(viewsHeader)
	for _, view := range queries.Views {
		if view.Available(dir) {
			script = append(script, view.Definition()...)
		}
	}
	return dir.CommitBytes(viewsFile, script)
}
