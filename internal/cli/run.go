package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/fault"
)

// Run is the verb that runs every stage. It is handed the last, which needs DuckDB.
func Run(analyze *cli.Command) *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run all five stages, resuming what is unfinished", Flags: slices.Concat(generateFlags(), executeFlags(), verifyFlags()),
		Action: func(c *cli.Context) error {
			trials, err := executeOptions(c)
			if err := cmp.Or(NoArguments(c), err); err != nil {
				return err
			}
			plan := generateOptions(c)
			plan.Replay, plan.DryRun, plan.Shard = trials.Replay, trials.DryRun, trials.Shard
			if err := generate.Run(c.Context, plan); err != nil || plan.DryRun {
				return err
			}
			unfinished := execute.Run(c.Context, trials)
			if trials.Shard != "" && unfinished == nil {
				fmt.Fprintln(os.Stderr, "run: when every shard has ended, get the report with ingest, verify and analyze, or with this command without --shard")
			}
			if trials.Shard != "" || !leavesAReport(unfinished) || c.Err() != nil {
				return cmp.Or(unfinished, c.Err())
			}
			var failed error
			for _, stage := range []*cli.Command{Ingest(), Verify(), analyze} {
				err := stage.Action(c)
				if !leavesAReport(err) {
					return errors.Join(err, unfinished)
				}
				if fault.ExitStatus(err) == fault.StatusFailed {
					failed = errors.Join(failed, err)
				} else {
					unfinished = cmp.Or(unfinished, err)
				}
			}
			// A violation stands however the trials that are left turn out.
			return errors.Join(failed, unfinished)
		},
	}
}

// leavesAReport is true of success, of a blocking check that failed, and of unfinished trials, whose report says it is partial.
func leavesAReport(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return err == nil || ok && (known.Status == fault.StatusIncomplete || known.Status == fault.StatusFailed)
}
