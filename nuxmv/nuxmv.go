// Package nuxmv is the verify stage. It compiles the traces of each model and
// condition to a minimal graph, writes that graph as an SMV file for nuXmv or
// NuSMV, and checks the built-in properties on it in process.
package nuxmv

import (
	"context"
	"fmt"
	"io"

	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// Options says which run to verify.
type Options struct {
	Dir string
	Log io.Writer // nil discards
}

// Run writes the run's SMV files and its verdicts table, unless they are up to
// date. A property that fails is a result, not an error.
func Run(ctx context.Context, opts Options) error {
	dir, release, err := rundir.OpenAfter(rundir.Ingest, opts.Dir)
	if err != nil {
		return err
	}
	defer release()
	outcome := "up to date"
	inputs := []string{table.Coverages.File(), table.Trials.File(), table.Calls.File()}
	_, err = dir.Derive(rundir.Verify, inputs, "", func() ([]string, error) {
		verdicts, err := verify(ctx, dir)
		outcome = tally(verdicts)
		return []string{table.Verdicts.File(), rundir.SMVDir + "/"}, err
	})
	if err == nil && opts.Log != nil {
		fmt.Fprintln(opts.Log, "verify: "+outcome)
	}
	return err
}

func verify(ctx context.Context, dir *rundir.Dir) ([]table.Verdict, error) {
	if err := dir.Remove(table.Verdicts.File()); err != nil {
		return nil, err
	}
	if err := dir.Clear(rundir.SMVDir, ".smv"); err != nil {
		return nil, err
	}
	var verdicts []table.Verdict
	err := readCells(ctx, dir, func(cell table.Coverage, traces *traceSet) error {
		var m *model
		var file string
		if traces.nTrials > 0 {
			m, file = traces.minimise(), smvName(cell.Cell)
			if err := dir.Commit(file, newSMVFile(cell.Cell, m, builtIn).write); err != nil {
				return err
			}
		}
		for _, p := range builtIn {
			verdict := p.check(m)
			verdict.Cell, verdict.NLeftOut, verdict.SMVFile = cell.Cell, cell.NPlanned-cell.NOK, file
			verdicts = append(verdicts, verdict)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return verdicts, table.Verdicts.Write(dir, verdicts)
}

func tally(verdicts []table.Verdict) string {
	var held, vacuous, failed, unchecked int
	for _, verdict := range verdicts {
		switch {
		case verdict.Holds == nil:
			unchecked++
		case !*verdict.Holds:
			failed++
		case verdict.Vacuous:
			vacuous++
			fallthrough
		default:
			held++
		}
	}
	text := fmt.Sprintf("%d checks: %d failed, %d held", len(verdicts), failed, held)
	if vacuous > 0 {
		text += fmt.Sprintf(" (%d vacuously)", vacuous)
	}
	if unchecked > 0 {
		text += fmt.Sprintf(", %d had no trial to check", unchecked)
	}
	return text
}
