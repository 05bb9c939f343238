package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/generatecmd"
	"toolcanary/internal/config"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/casewriter"
)

var writerFlags = []string{"url", "model", "api", "api-key-env", "concurrency", "params"}

func casesVerb() *cli.Command {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "config", Usage: "the config `FILE`", DefaultText: config.DefaultFile, TakesFile: true},
		&cli.IntFlag{Name: "per-tool", Usage: "give each tool `N` plain requests, those that it has included", Value: casewriter.DefaultPerTool},
		&cli.StringSliceFlag{Name: "only", Usage: "write only for the tools in this comma-separated `LIST`; * matches anything"},
		&cli.BoolFlag{Name: "dry-run", Usage: "say what is missing and how many requests that takes, and ask nothing"},
		&cli.IntFlag{Name: "limit-requests", Usage: "stop after `N` requests", DefaultText: "no limit"},
	}
	own := map[string]string{"url": "the `URL` of the model that writes", "concurrency": "send it `N` requests at once"}
	for _, flag := range generatecmd.Overrides {
		if usage, reworded := own[flag.Name]; reworded {
			flag.Usage = usage
		}
		if slices.Contains(writerFlags, flag.Name) {
			flags = append(flags, &cli.StringFlag{Name: flag.Name, Usage: flag.Usage, Category: "In place of the config's writer"})
		}
	}
	return &cli.Command{Name: "cases", Usage: "have a model write the cases that are missing, and add them to the config's file", Flags: flags, Action: writeCases}
}

func writeCases(ctx context.Context, c *cli.Command) error {
	opts := casewriter.Options{
		Config: c.String("config"), PerTool: c.Int("per-tool"), Only: app.List(c, "only"),
		DryRun: c.Bool("dry-run"), MaxRequests: c.Int("limit-requests"), Out: os.Stdout, Log: os.Stderr,
	}
	switch {
	case c.Args().Present():
		return fault.Input("", fmt.Sprintf("unexpected argument %q", c.Args().First()), "Name a config with --config FILE, and tools with --only LIST.")
	case opts.PerTool < 1 || opts.PerTool > casewriter.MaxPerTool:
		return fault.Input("--per-tool", fmt.Sprint("it is ", opts.PerTool), fmt.Sprintf("Give a number from 1 to %d.", casewriter.MaxPerTool))
	case c.IsSet("limit-requests") && opts.MaxRequests < 1:
		return fault.Input("--limit-requests", "a limit must be above 0", "Leave the flag out for no limit, or use --dry-run to spend nothing.")
	}
	for _, name := range writerFlags {
		if c.IsSet(name) {
			opts.Writer = append(opts.Writer, config.Override{Flag: name, Value: c.String(name)})
		}
	}
	return casewriter.Run(ctx, opts)
}
