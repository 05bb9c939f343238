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
	"toolcanary/internal/cli/analyzecmd"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/executecmd"
	"toolcanary/internal/cli/generatecmd"
	"toolcanary/internal/cli/ingestcmd"
	"toolcanary/internal/cli/verifycmd"
	"toolcanary/internal/util/fault"
)

func runVerb() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run all five stages, resuming what is unfinished", Flags: slices.Concat(generatecmd.Flags(), executecmd.Flags(), verifycmd.Flags()),
		Action: func(c *cli.Context) error {
			trials, err := executecmd.Options(c)
			if err := cmp.Or(app.NoArguments(c), err); err != nil {
				return err
			}
			trials.Account = new(execute.Account) // the judges spend from it too
			plan := generatecmd.Options(c)
			plan.Replay, plan.DryRun, plan.Shard = trials.Replay, trials.DryRun, trials.Shard
			if err := generate.Run(c.Context, plan); err != nil || plan.DryRun {
				return err
			}
			unfinished := execute.Run(c.Context, trials)
			if trials.Shard != "" && unfinished == nil {
				fmt.Fprintln(os.Stderr, "run: when every shard has ended, get the report with ingest, verify and analyze, or with this command without --shard")
			}
			if trials.Shard != "" || !fault.LeavesAReport(unfinished) || c.Err() != nil {
				return cmp.Or(unfinished, c.Err())
			}
			if trials.Replay == "" {
				_, err := execute.Judge(c.Context, execute.JudgeOptions{Dir: trials.Dir, Limits: trials.Limits, Account: trials.Account, Log: os.Stderr})
				if !fault.LeavesAReport(err) || c.Err() != nil {
					return errors.Join(cmp.Or(err, c.Err()), unfinished)
				}
				unfinished = errors.Join(unfinished, err)
			}
			return derive(c, unfinished)
		},
	}
}

// derive runs the stages after execute. unfinished is what those before left undone, or nil.
func derive(c *cli.Context, unfinished error) error {
	var failed error
	for _, stage := range []*cli.Command{ingestcmd.WithoutImport(), verifycmd.Command(), analyzecmd.Command()} {
		switch err := stage.Action(c); {
		case !fault.LeavesAReport(err):
			return errors.Join(err, unfinished)
		case fault.ExitStatus(err) == fault.StatusFailed:
			failed = errors.Join(failed, err)
		default:
			unfinished = cmp.Or(unfinished, err)
		}
	}
	// A violation stands however the trials that are left turn out.
	return errors.Join(failed, unfinished)
}
