package ingestcmd

import (
	"context"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/util/fault"
)

// withImport lets ingest read other programs' logs first.
func withImport(verb *cli.Command) *cli.Command {
	const category = "Other programs' logs"
	labels := []cli.Flag{
		&cli.StringFlag{Name: "model", Category: category, Usage: "file the traces under the model `NAME`", DefaultText: "the one that the log names"},
		&cli.StringFlag{Name: "condition", Category: category, Usage: "file them under the condition `NAME`", DefaultText: "imported"},
		&cli.StringFlag{Name: "format", Category: category, Usage: "read every record as `FORMAT`: " + strings.Join(ingest.Formats(), ", "), DefaultText: "detected"},
		&cli.BoolFlag{Name: "scrub", Category: category, Usage: "replace personal data before anything is written; credentials are always masked", HideDefault: true},
	}
	verb.Flags = append(append(verb.Flags, labels...), &cli.StringSliceFlag{
		Name: "from", Category: category, TakesFile: true,
		Usage: "first import the traces in `PATH`...: a file, a folder, a pattern, or - for stdin. --config then gives their tools, cases and properties",
	})
	plain := verb.Action
	verb.Action = func(ctx context.Context, c *cli.Command) error {
		if c.IsSet("from") {
			return importLogs(ctx, c)
		}
		for _, flag := range labels {
			if name := flag.Names()[0]; c.IsSet(name) {
				return fault.Input("--"+name, "it applies only to the logs that --from names", "Add --from PATH, or leave it out.")
			}
		}
		return plain(ctx, c)
	}
	return verb
}

func importLogs(ctx context.Context, c *cli.Command) error {
	if c.IsSet("merge") {
		return fault.Input("--from", "it cannot be combined with --merge", "Merge the shards first, and import the logs with a second command.")
	}
	if c.IsSet("accept-loss") {
		return fault.Input("--from", "it cannot be combined with --accept-loss", "Accept the loss first, and import the logs with a second command.")
	}
	opts := ingest.ImportOptions{
		// The shell makes arguments of all but the first file of --from logs/*.
		Dir: c.String("run"), From: append(c.StringSlice("from"), c.Args().Slice()...), Stdin: os.Stdin, Format: c.String("format"),
		Model: strings.TrimSpace(c.String("model")), Condition: c.String("condition"), Scrub: c.Bool("scrub"), Log: os.Stderr,
	}
	if file := c.String("config"); file != "" {
		opts.Prepare = func(ctx context.Context) error { return generate.ForLogs(ctx, opts.Dir, file, os.Stderr) }
	}
	app.TightenCollector()
	return ingest.Import(ctx, opts)
}
