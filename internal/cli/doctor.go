package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/execute"
	"toolcanary/generate"
)

// Doctor is the verb that tests the endpoints of a config or, given only --run, those of that run.
func Doctor() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "test that each endpoint answers, sees the tools, takes a second turn and fits the largest prompt", Flags: generateFlags(),
		Action: func(c *cli.Context) error {
			if err := NoArguments(c); err != nil {
				return err
			}
			plan := generateOptions(c)
			if c.IsSet("run") && plan.Config == "" && len(plan.Flags) == 0 {
				return execute.Doctor(c.Context, execute.Options{Dir: plan.Dir, Models: plan.Models, Cases: plan.Cases, Tags: plan.Tags, Out: os.Stdout})
			}
			scratch, err := os.MkdirTemp("", "toolcanary-doctor-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(scratch) }()
			plan.Dir, plan.Rehearsal, plan.Log = scratch, true, nil
			if err := generate.Run(c.Context, plan); err != nil {
				return err
			}
			return execute.Doctor(c.Context, execute.Options{Dir: scratch, Out: os.Stdout})
		},
	}
}
