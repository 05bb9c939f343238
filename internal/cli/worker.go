package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"toolcanary/generate"
	"toolcanary/internal/cli/clustercmd"
	"toolcanary/internal/util/display"
	"toolcanary/internal/workflow/cluster"
	"toolcanary/internal/workflow/sweep"
)

// workerVerb can also be the control worker, which takes the same steps as sweep.
func workerVerb() *cli.Command {
	optionsOf := func(job cluster.Sweep) sweep.Options {
		return sweep.Options{Runs: job.Runs, Generate: generate.Options{Config: job.Config, Import: importLog}, Out: os.Stdout, Log: os.Stderr}
	}
	return clustercmd.Worker(&cluster.Control{
		Begin: func(ctx context.Context, job cluster.Sweep) (string, error) {
			night, err := sweep.Begin(ctx, optionsOf(job))
			return night.Dir, err
		},
		Finish: func(ctx context.Context, job cluster.Sweep, run string) error {
			outcome, err := sweep.Finish(ctx, optionsOf(job), filepath.Base(run))
			if errors.Is(err, sweep.ErrTrialsLeft) {
				return errors.Join(outcome.Err(), err, cluster.ErrTrialsLeft)
			}
			return cmp.Or(err, outcome.Err())
		},
		GiveUp: func(ctx context.Context, job cluster.Sweep, run string, cause error) error {
			fmt.Fprintln(os.Stderr, "sweep: did not finish:", display.Block(cause.Error()))
			if run != "" {
				run = filepath.Base(run)
			}
			return sweep.ReportUnfinished(ctx, optionsOf(job), run, cause.Error())
		},
	})
}
