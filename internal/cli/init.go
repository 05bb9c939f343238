package cli

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/generatecmd"
	"toolcanary/internal/config"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/scaffold"
)

var initModelFlags = []string{"url", "model", "api-key-env", "tools-as", "concurrency", "params"}

func initVerb() *cli.Command {
	flags := append(sourceFlags(), &cli.StringFlag{Name: "config", Usage: "the config `FILE` to write; the other files go beside it", Value: config.DefaultFile, TakesFile: true})
	for _, flag := range generatecmd.Overrides {
		if slices.Contains(initModelFlags, flag.Name) {
			if flag.Name == "url" {
				flag.Usage = "the OpenAI-compatible `URL` of a model that drafts the cases, and that the config tests"
			}
			flags = append(flags, &cli.StringFlag{Name: flag.Name, Usage: flag.Usage, Category: "Model"})
		}
	}
	return &cli.Command{
		Name: "init", Usage: "start a project: a config, a snapshot of the tools and a draft case for each", ArgsUsage: sourceUsage, Flags: flags,
		Action: func(ctx context.Context, c *cli.Command) error {
			from, err := sourceOf(c)
			if err != nil {
				return err
			} else if from == nil {
				return fault.Input("", "init needs to know where your tools are", sourceFix("init"))
			}
			opts := scaffold.Options{Config: c.String("config"), Source: *from, Log: os.Stderr}
			for _, name := range initModelFlags {
				if c.IsSet(name) {
					opts.Model = append(opts.Model, config.Override{Flag: name, Value: c.String(name)})
				}
			}
			return scaffold.Init(ctx, opts)
		},
	}
}
