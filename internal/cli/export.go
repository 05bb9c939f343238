package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/analyze"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/workflow/refresh"
)

func exportVerb() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write the benchmark's tables as CSV, Markdown and LaTeX, and its figures as SVG and PNG",
		Flags: []cli.Flag{
			app.RunFlag(),
			&cli.StringFlag{Name: "out", Usage: "write into the folder `DIR`", DefaultText: "export, in the run", TakesFile: true},
			&cli.StringSliceFlag{Name: "format", Config: app.Trimmed, Usage: "only the formats in this comma-separated `LIST` of csv, md, tex, svg and png"},
			&cli.BoolFlag{Name: "beside-paper", Usage: "add the figures that the canary paper states, which are from different tasks"},
		},
		Action: func(ctx context.Context, c *cli.Command) error {
			if err := app.NoArguments(c); err != nil {
				return err
			}
			reader := refresh.Reader{Log: os.Stderr}
			defer reader.Close()
			return analyze.Export(ctx, analyze.ExportOptions{
				Dir: c.String("run"), To: c.String("out"), Formats: c.StringSlice("format"), BesidePaper: c.Bool("beside-paper"),
				Refresh: reader.Refresh, Out: os.Stdout, Log: os.Stderr,
			})
		},
	}
}
