package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/internal/config"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
	"toolcanary/internal/source"
	"toolcanary/internal/termtext"
	"toolcanary/internal/tool"
)

func snapshotVerb() *cli.Command {
	return &cli.Command{
		Name: "snapshot", Usage: "save the tools of a server, a file or the config as one tools file", ArgsUsage: sourceUsage,
		Flags: append(sourceFlags(),
			&cli.StringFlag{Name: "config", Usage: "with no source named, read the sources of this `FILE`", DefaultText: config.DefaultFile, TakesFile: true},
			&cli.StringFlag{Name: "out", Usage: "write or replace this `FILE`", DefaultText: "standard output", TakesFile: true}),
		Action: func(c *cli.Context) error {
			sources, err := snapshotSources(c)
			if err != nil {
				return err
			}
			out := c.String("out")
			tools, err := source.Current(c.Context, sources, out)
			if err != nil {
				return err
			}
			content, err := tool.Snapshot(tools)
			if err != nil {
				return err
			} else if out == "" {
				_, err = os.Stdout.Write(content)
				return err
			}
			if err := rundir.CommitFile(out, rundir.Bytes(content)); err != nil {
				return fault.Input("--out", err.Error(), "Name a file that you may write.")
			}
			fmt.Fprintf(os.Stderr, "snapshot: %d tools in %s\n", len(tools), termtext.Line(out))
			return nil
		},
	}
}

func snapshotSources(c *cli.Context) ([]config.ToolSource, error) {
	if from, err := sourceOf(c); err != nil {
		return nil, err
	} else if from != nil {
		return []config.ToolSource{*from}, nil
	}
	loaded, err := config.Load(c.String("config"), nil)
	if err != nil {
		return nil, err
	} else if loaded.Tools == nil {
		return nil, fault.Input(loaded.File, "snapshot found no tools to read", sourceFix("snapshot"))
	}
	return loaded.Located(), nil
}
