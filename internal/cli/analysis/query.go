package analysis

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/analyze"
	verbs "toolcanary/internal/cli"
	"toolcanary/internal/fault"
)

func queryVerb() *cli.Command {
	return &cli.Command{
		Name: "query", Usage: "answer SQL over the views of one or more runs", ArgsUsage: "SQL",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "run", Usage: "a run directory `DIR`; may be repeated", Value: cli.NewStringSlice(verbs.DefaultRun), TakesFile: true, KeepSpace: true},
			&cli.StringFlag{Name: "runs", Usage: "query all the nights of the sweep in `DIR`, with the views trends, nights, changes and alerts", TakesFile: true},
			&cli.StringFlag{Name: "format", Usage: "table, csv, json, jsonl, arrow or parquet (`FORMAT`)", Value: "table"},
		},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return fault.Input("", "query takes one argument, the SQL", `Put it in quotes: toolcanary query --run DIR "select * from csr"`)
			}
			if c.IsSet("run") && c.IsSet("runs") {
				return fault.Input("--runs", "cannot go with --run", "Give --runs for all nights, or --run for each run.")
			}
			return analyze.Query(c.Context, analyze.QueryOptions{
				Dirs: c.StringSlice("run"), Runs: c.String("runs"), SQL: c.Args().First(), Format: c.String("format"), Out: os.Stdout, Log: os.Stderr,
			})
		},
	}
}
