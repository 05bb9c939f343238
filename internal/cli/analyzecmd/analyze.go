// Package analyzecmd is the command line of the analyze stage.
package analyzecmd

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/analyze"
	"toolcanary/internal/cli/app"
)

// Command is the verb that computes the statistics and writes the report.
func Command() *cli.Command {
	return app.Stage("analyze", "compute the rates and their intervals, print a summary and write the report", func(ctx context.Context, c *cli.Command) error {
		return analyze.Run(ctx, analyze.Options{Dir: c.String("run"), Summary: os.Stdout, Log: os.Stderr})
	})
}
