// Package ingest is the third stage: it turns events into tables, with every
// call classified and every trial scored. It needs no model, so it can be run again at will.
package ingest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// Options say which run to ingest.
type Options struct {
	// Dir is a run directory.
	Dir string
	// Merge lists the run directories of shards that ran elsewhere. Their events are copied into Dir, which is made if it is missing.
	Merge []string
	// Log receives a line on what was done. Nil discards it.
	Log io.Writer
}

// Run rebuilds the run's tables from its events, pool, cases and plan, unless they are up to date.
// If shards are missing it still writes the tables, and returns an error that names them.
func Run(ctx context.Context, opts Options) error {
	log := cmp.Or(opts.Log, io.Discard)
	shards, err := openShards(opts.Merge)
	if err != nil {
		return err
	}
	open := rundir.Open
	if shards != nil {
		open = rundir.Create
	}
	dir, err := open(opts.Dir)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	if err := event.SealLeftovers(dir); err != nil {
		return err
	}
	if err := merge(dir, shards, log); err != nil {
		return err
	}
	inputs := append(slices.Clone(plan.Files), rundir.EventsDir+"/", rundir.GradesDir+"/", rundir.RejectsDir+"/")
	skipped, err := dir.Derive(rundir.Ingest, inputs, "", func() ([]string, error) { return table.FilesOf(rundir.Ingest), rebuild(ctx, dir, log) })
	if skipped {
		fmt.Fprintln(log, "ingest: up to date")
	}
	if err != nil {
		return err
	}
	return checkShards(dir)
}

func rebuild(ctx context.Context, dir *rundir.Dir, log io.Writer) error {
	setup, err := plan.Load(dir)
	if err != nil {
		return err
	}
	records, err := readRecords(ctx, dir, setup)
	if err != nil {
		return err
	}
	grades, err := applyGrades(dir, setup, records)
	if err != nil {
		return err
	}
	// What was derived from the old tables must not be read beside the new ones.
	for _, name := range slices.Concat(table.FilesOf(rundir.Verify), table.FilesOf(rundir.Analyze), []string{rundir.ReportFile, rundir.CertificatesFile}) {
		if err := dir.Remove(name); err != nil {
			return err
		}
	}
	coverage := coverageRows(setup, records)
	stops := stopRows(setup, records, coverage)
	err = cmp.Or(
		dir.Clear(rundir.SMVDir, ".smv"),
		table.Tools.Write(dir, toolRows(setup)),
		table.Cases.Write(dir, caseRows(setup)),
		table.Withhelds.Write(dir, withheldRows(setup)),
		table.Models.Write(dir, modelRows(setup, records)),
		table.Coverages.Write(dir, coverage),
		table.Stops.Write(dir, stops),
		writeInteractions(dir, records),
		writeParts(dir, table.Trials, records, func(r *record) []table.Trial { return []table.Trial{r.Trial} }),
		table.Grades.Write(dir, grades),
		writeParts(dir, table.Calls, records, func(r *record) []table.Call { return r.Calls }),
		writeParts(dir, table.Exposures, records, func(r *record) []table.Exposure { return r.Exposures }),
		writeParts(dir, table.ArgumentFindings, records, func(r *record) []table.ArgumentFinding { return r.Findings }),
		writeParts(dir, table.SideEffects, records, func(r *record) []table.SideEffect { return r.Effects }),
		table.Distractors.Write(dir, distractorRows(setup)),
		table.Slates.Write(dir, slateRows(setup)),
		writeRejects(dir),
	)
	if err == nil {
		calls := 0
		for _, r := range records {
			calls += len(r.Calls)
		}
		fmt.Fprintf(log, "ingest: %d trials, %d calls\n", len(records), calls)
	}
	return err
}

// writeParts streams each record's rows into a table: a list of them all would take several times the records' memory.
func writeParts[Row any](dir *rundir.Dir, t table.Table[Row], records []*record, part func(*record) []Row) error {
	return rundir.StreamRows(dir, t.File(), func(yield func(Row) bool) {
		for _, r := range records {
			for _, row := range part(r) {
				if !yield(row) {
					return
				}
			}
		}
	})
}
