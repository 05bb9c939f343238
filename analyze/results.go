package analyze

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/agreement"
	"toolcanary/analyze/internal/behaviour"
	"toolcanary/analyze/internal/canaries"
	"toolcanary/analyze/internal/certify"
	"toolcanary/analyze/internal/observed"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/report"
	"toolcanary/analyze/internal/selection"
	"toolcanary/analyze/internal/study"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

// writers each commit one family of results, and return the files that are no tables. None reads what another writes.
var writers = []func(context.Context, *rundir.Dir, *aggregate.DB) ([]string, error){canaries.Write, selection.Write, certify.Write, study.Write, agreement.Write}

// describers each give their sections of the report, from the tables alone.
var describers = []func(*rundir.Dir) ([]page.Section, error){selection.Sections, certify.Sections, study.Sections, agreement.Sections, behaviour.Sections}

// writeResults also returns what the report needs of DuckDB, whose memory is given back before the report is made.
func writeResults(ctx context.Context, dir *rundir.Dir) (names []string, flips report.Flips, err error) {
	db, err := aggregate.Open(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	defer db.Close()
	files, errs := make([][]string, len(writers)), make([]error, len(writers))
	var running sync.WaitGroup
	for i, write := range writers {
		running.Go(func() { files[i], errs[i] = write(ctx, dir, db) })
	}
	flips = report.ReadFlips(db)
	running.Wait()
	return append(slices.Concat(files...), table.FilesOf(rundir.Analyze)...), flips, cmp.Or(db.Err(), cmp.Or(errs...))
}

// writeReport reads the results back, so that the report shows what the views do.
func writeReport(ctx context.Context, dir *rundir.Dir, flips report.Flips) error {
	results, err := canaries.Read(dir)
	if err != nil {
		return err
	}
	all, err := observed.Sections(ctx, dir)
	if err != nil {
		return err
	}
	for _, describe := range describers {
		sections, err := describe(dir)
		if err != nil {
			return err
		}
		all = append(all, sections...)
	}
	data, err := report.Load(dir, results, flips, all...)
	if err != nil {
		return err
	}
	return cmp.Or(dir.Commit(rundir.ReportFile, data.WriteHTML), dir.Commit(summaryFile, data.WriteSummary))
}
