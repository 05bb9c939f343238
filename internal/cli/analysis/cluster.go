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
	"toolcanary/internal/cluster"
	"toolcanary/internal/nightly"
	"toolcanary/internal/termtext"
)

// clustering is the verbs of sweeps on Temporal. Its control worker takes the same steps as sweep.
func clustering() []*cli.Command {
	optionsOf := func(sweep cluster.Sweep) nightly.Options {
		return nightly.Options{Runs: sweep.Runs, Generate: generate.Options{Config: sweep.Config}, Out: os.Stdout, Log: os.Stderr}
	}
	return []*cli.Command{fleet.Schedule(), fleet.Worker(&cluster.Control{
		Begin: func(ctx context.Context, sweep cluster.Sweep) (string, error) {
			night, err := nightly.Begin(ctx, optionsOf(sweep))
			return night.Dir, err
		},
		Finish: func(ctx context.Context, sweep cluster.Sweep, run string) error {
			outcome, err := nightly.Finish(ctx, optionsOf(sweep), filepath.Base(run))
			if errors.Is(err, nightly.ErrTrialsLeft) {
				return errors.Join(outcome.Err(), err, cluster.ErrTrialsLeft)
			}
			return cmp.Or(err, outcome.Err())
		},
		GiveUp: func(ctx context.Context, sweep cluster.Sweep, run string, cause error) error {
			fmt.Fprintln(os.Stderr, "sweep: did not finish:", termtext.Block(cause.Error()))
			if run != "" {
				run = filepath.Base(run)
			}
			return nightly.ReportUnfinished(ctx, optionsOf(sweep), run, cause.Error())
		},
	})}
}
