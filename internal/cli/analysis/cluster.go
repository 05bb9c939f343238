package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"toolcanary/generate"
	"toolcanary/internal/cli/fleet"
	"toolcanary/internal/util/display"
	"toolcanary/internal/workflow/cluster"
	"toolcanary/internal/workflow/sweep"
)

// clustering is the verbs of sweeps on Temporal. Its control worker takes the same steps as sweep.
func clustering() []*cli.Command {
	optionsOf := func(job cluster.Sweep) sweep.Options {
		return sweep.Options{Runs: job.Runs, Generate: generate.Options{Config: job.Config}, Out: os.Stdout, Log: os.Stderr}
	}
	return []*cli.Command{fleet.Schedule(), fleet.Worker(&cluster.Control{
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
	})}
}
