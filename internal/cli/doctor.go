package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/generatecmd"
)

func doctorVerb() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "test that each endpoint answers, sees the tools, takes a second turn and fits the largest prompt", Flags: generatecmd.Flags(),
		Action: func(ctx context.Context, c *cli.Command) error {
			if err := app.NoArguments(c); err != nil {
				return err
			}
			plan := generateOptions(c)
			if c.IsSet("run") && plan.Config == "" && len(plan.Flags) == 0 {
				return execute.Doctor(ctx, execute.Options{Dir: plan.Dir, Models: plan.Models, Cases: plan.Cases, Tags: plan.Tags, Out: os.Stdout})
			}
			scratch, err := os.MkdirTemp("", "toolcanary-doctor-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(scratch) }()
			plan.Dir, plan.Rehearsal, plan.Log = scratch, true, nil
			if err := generate.Run(ctx, plan); err != nil {
				return err
			}
			return execute.Doctor(ctx, execute.Options{Dir: scratch, Out: os.Stdout})
		},
	}
}
