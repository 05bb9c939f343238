package cli

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/executecmd"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/test"
)

func testVerb() *cli.Command {
	own := []cli.Flag{
		&cli.StringFlag{Name: "run", Usage: "keep the latest runs in numbered folders under `DIR`", Value: "runs/test", TakesFile: true},
		&cli.Float64Flag{
			Name: "min-accuracy", Category: verdictCategory, DefaultText: "no case may fail",
			Usage: "let cases fail while accuracy reaches this `SHARE`; critical cases and forbidden calls still fail the test",
		},
		&cli.BoolFlag{Name: "strict", Category: verdictCategory, Usage: "also fail on a flaky or unscored case, and on a server that cannot be asked", HideDefault: true},
		&cli.BoolFlag{Name: "all", Category: verdictCategory, Usage: "list every confused pair and every case that did not pass, with its request", HideDefault: true},
	}
	return &cli.Command{
		Name: "test", Usage: "run the cases on the tools as they are now, and fail if one goes wrong",
		Flags: slices.Concat(own, trialFlags("until"), outputFlags()),
		Action: func(ctx context.Context, c *cli.Command) (err error) {
			opts := test.Options{Dir: c.String("run"), Generate: generateOptions(c), Strict: c.Bool("strict"), All: c.Bool("all"), Outputs: outputsOf(c), Log: os.Stderr}
			if c.Args().Present() {
				return fault.Input("", "test takes no argument", "To run some cases, give --cases LIST or --tags LIST. Name a config with --config FILE.")
			}
			if opts.Execute, err = executecmd.Options(c); err != nil {
				return err
			}
			if opts.MinAccuracy, err = accuracyOf(c, "min-accuracy"); err != nil {
				return err
			}
			return test.Run(ctx, opts)
		},
	}
}

// accuracyOf is nil if the flag is not given.
func accuracyOf(c *cli.Command, flag string) (*float64, error) {
	switch share := c.Float64(flag); {
	case !c.IsSet(flag):
		return nil, nil
	case c.Bool("strict"):
		return nil, fault.Input("--"+flag, "it lets cases fail, and --strict lets none", "Give one of the two.")
	case share > 0 && share <= 1:
		return &share, nil
	}
	return nil, fault.Input("--"+flag, "it is not a share", "Give one above 0 and up to 1: 0.8 is 80%.")
}
