package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/show"
)

func showVerb() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "print one trial as the model saw it", ArgsUsage: "TRIAL_ID",
		Flags: []cli.Flag{app.RunFlag(), &cli.BoolFlag{Name: "brief", Usage: "leave out the system prompt and the list of tools"}},
		Action: func(_ context.Context, c *cli.Command) error {
			if c.NArg() != 1 || c.Args().First() == "" {
				return fault.Input("", "show takes one trial id", "Take one from the report, or from the trial_id column of any view.")
			}
			return show.Write(os.Stdout, show.Options{Dir: c.String("run"), TrialID: c.Args().First(), Brief: c.Bool("brief")})
		},
	}
}
