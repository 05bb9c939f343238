// Package analysis holds the verbs that link DuckDB.
package analysis

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/analyze"
	verbs "toolcanary/internal/cli"
)

// Analyze is the verb that computes the statistics and writes the report.
func Analyze() *cli.Command {
	return verbs.Stage("analyze", "compute the rates and their intervals, print a summary and write the report", func(c *cli.Context) error {
		if err := upgrade(c.Context, c.String("run")); err != nil {
			return err
		}
		return analyze.Run(c.Context, analyze.Options{Dir: c.String("run"), Summary: os.Stdout, Log: os.Stderr})
	})
}
