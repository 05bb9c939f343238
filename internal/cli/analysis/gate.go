package analysis

import (
	"cmp"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"toolcanary/analyze"
	verbs "toolcanary/internal/cli"
	"toolcanary/internal/config"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/gate"
)

const terminalFormat = "terminal"

// fileFormats each have a flag that names a file to write.
var fileFormats = []string{"markdown", "junit", "json"}

// gating lists this file's verbs.
func gating() []*cli.Command { return []*cli.Command{compareVerb(), gateVerb()} }

func compareVerb() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "pair a run with its base, and fail if it is worse",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "the run directory `DIR` from before the change", TakesFile: true}, verbs.RunFlag(),
			&cli.StringFlag{Name: "config", Usage: "take the key gate from this `FILE`", DefaultText: "the config that the run was generated from", TakesFile: true},
		}, verdictFlags()...),
		Action: func(c *cli.Context) error {
			opts, outputs := analyze.CompareOptions{Base: c.String("base"), Dir: c.String("run"), Margin: c.Float64("margin"), Strict: c.Bool("strict")}, outputsOf(c)
			opts.AllowWeaker = c.Bool("allow-weaker")
			if opts.Base == "" {
				return fault.Input("", "compare needs a base", "Write: toolcanary compare --base DIR --run DIR")
			}
			if err := cmp.Or(verbs.NoArguments(c), checkMargin(c), outputs.Check()); err != nil {
				return err
			}
			if c.IsSet("config") {
				loaded, err := config.Load(c.String("config"), nil)
				if err != nil {
					return err
				}
				opts.Policy = &loaded.Gate
			}
			for _, dir := range []string{opts.Base, opts.Dir} {
				if err := rescore(c.Context, dir); err != nil {
					return err
				}
			}
			comparison, err := analyze.Compare(opts)
			if err != nil {
				return err
			}
			return cmp.Or(comparison.Write(outputs), comparison.Err())
		},
	}
}

func gateVerb() *cli.Command {
	runs := &cli.StringFlag{Name: "run", Usage: "keep the two runs of each change in a folder under `DIR`", Value: "runs/gate", TakesFile: true}
	return &cli.Command{
		Name: "gate", Usage: "run the cases before and after a change, and fail if it makes tool choice worse",
		UsageText: "toolcanary gate --base-tools OLD --tools NEW [options]",
		Flags:     slices.Concat([]cli.Flag{runs}, verbs.ChangeFlags(), verdictFlags()),
		Action: func(c *cli.Context) (err error) {
			opts := gate.Options{Dir: c.String("run"), Margin: c.Float64("margin"), Strict: c.Bool("strict"), Outputs: outputsOf(c), Cost: os.Stdout, Log: os.Stderr}
			opts.AllowWeaker = c.Bool("allow-weaker")
			opts.Base, opts.New, opts.Execute, err = verbs.Change(c)
			if err := cmp.Or(verbs.NoArguments(c), err, checkMargin(c)); err != nil {
				return err
			}
			if opts.Outputs.Format != terminalFormat {
				opts.Cost = os.Stderr
			}
			return gate.Run(c.Context, opts)
		},
	}
}

func verdictFlags() []cli.Flag {
	const category = "The verdict (exit 1 if it fails, 3 if trials are unfinished)"
	flags := []cli.Flag{
		&cli.BoolFlag{Name: "strict", Category: category, Usage: "also fail when a drop can be neither shown nor ruled out", DisableDefaultText: true},
		&cli.BoolFlag{
			Name: "allow-weaker", Category: category, DisableDefaultText: true,
			Usage: "accept a change that demotes, rewords or removes blocking cases, or loosens the policy",
		},
		&cli.Float64Flag{Name: "margin", Category: category, Usage: "the drop to rule out, as a `SHARE`", DefaultText: "the config's, or 0.1"},
		&cli.StringFlag{Name: "format", Category: category, Usage: "print terminal, markdown, junit or json (`FORMAT`)", Value: terminalFormat},
	}
	for _, format := range fileFormats {
		flags = append(flags, &cli.StringFlag{Name: format, Category: category, Usage: "also write that format to `FILE`", TakesFile: true})
	}
	return flags
}

func checkMargin(c *cli.Context) error {
	if !c.IsSet("margin") {
		return nil
	}
	return config.CheckMargin(c.Float64("margin"), tree.Pos{File: "--margin"})
}

func outputsOf(c *cli.Context) analyze.Outputs {
	outputs := analyze.Outputs{Format: tree.Keyword(c.String("format")), Out: os.Stdout, Files: map[string]string{}}
	for _, format := range fileFormats {
		if c.IsSet(format) {
			outputs.Files[format] = c.String(format)
		}
	}
	return outputs
}
