// Package verifycmd is the command line of the verify stage.
package verifycmd

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/nuxmv"
)

// Command is the verb that checks the traces.
func Command() *cli.Command {
	verb := app.Stage("verify", "compile the traces to SMV models and check their properties", func(ctx context.Context, c *cli.Command) error {
		return nuxmv.Run(ctx, options(c))
	})
	verb.Flags = append(verb.Flags, Flags()...)
	return verb
}

// Flags are shared with the verb run.
func Flags() []cli.Flag {
	const category = "Verification"
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "property", Category: category, Usage: "also check this `RULE`, such as 'no-delete: never call(delete_*)'"},
		&cli.StringSliceFlag{Name: "blocking", Category: category, Usage: "exit 1 if this `RULE`, or the property of this name, fails"},
		&cli.StringFlag{
			Name: "checker", Category: category, TakesFile: true, Usage: "also check with an installed `PROGRAM`: nuxmv, nusmv or a path",
			// So that run says that it is missing before the trials, not after.
			Action: func(_ context.Context, c *cli.Command, _ string) error { return options(c).Validate() },
		},
		&cli.DurationFlag{Name: "checker-timeout", Category: category, Value: nuxmv.DefaultTimeLimit, Usage: "give that program this much `TIME` for each SMV file"},
	}
}

func options(c *cli.Command) nuxmv.Options {
	return nuxmv.Options{
		Dir: c.String("run"), Properties: app.Properties(c), Checker: c.String("checker"), TimeLimit: c.Duration("checker-timeout"), Out: os.Stdout, Log: os.Stderr,
	}
}
