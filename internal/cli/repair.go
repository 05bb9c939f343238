package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/executecmd"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/repair"
	"toolcanary/internal/workflow/repair/edit"
)

func repairVerb() *cli.Command {
	return &cli.Command{
		Name: "repair", Usage: "find edits that keep the model from confusing your tools, and prove them on held-out cases",
		UsageText: "toolcanary repair --out FILE [options]",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write the repaired tools to this new `FILE`, if the gain is shown", TakesFile: true},
			&cli.StringSliceFlag{Name: "edits", Usage: "try only this `LIST` of descriptions, parameters, names and order"},
			&cli.StringFlag{Name: "format", Usage: "print terminal or json (`FORMAT`)", Value: terminalFormat},
			&cli.StringFlag{Name: "run", Usage: "keep the split of the cases, and each repair's runs, under `DIR`", Value: "runs/repair", TakesFile: true},
		}, trialFlags()...),
		Action: runRepair,
	}
}

func runRepair(ctx context.Context, c *cli.Command) error {
	opts := repair.Options{Dir: c.String("run"), File: c.String("out"), Generate: generateOptions(c), Log: os.Stderr}
	if opts.File == "" {
		return fault.Input("", "repair needs a file to write the repaired tools to", "Write: toolcanary repair --out repaired.json")
	}
	for _, word := range app.List(c, "edits") {
		kind, err := tree.Choose(flagValue("edits", word), "kind of edit", edit.Kinds)
		if err != nil {
			return err
		}
		opts.Kinds = append(opts.Kinds, kind)
	}
	format, formatErr := tree.Choose(flagValue("format", c.String("format")), "format", []string{terminalFormat, "json"})
	trials, err := executecmd.Options(c)
	if err := cmp.Or(app.NoArguments(c), formatErr, err); err != nil {
		return err
	}
	if opts.Execute = trials; trials.DryRun {
		opts.Log = os.Stdout
	}
	result, err := repair.Run(ctx, opts)
	if result == nil || err != nil {
		return err
	}
	content := []byte(result.Text(gateCommand(c), c.IsSet("model")))
	if format != terminalFormat {
		content, err = tree.Indented(result)
	}
	_, writeErr := os.Stdout.Write(content)
	return cmp.Or(err, writeErr, result.Err())
}

func flagValue(flag, text string) *tree.Node {
	return &tree.Node{Kind: tree.String, Text: text, Pos: tree.Pos{File: "--" + flag}}
}

// gateCommand gates the repaired file with the flags that say which tools and trials the repair was for.
// It leaves out the model's, since an address may hold a secret.
func gateCommand(c *cli.Command) string {
	command := "toolcanary gate --tools " + display.ShellWord(c.String("out"))
	for _, name := range []string{"tools", "config", "measure", "order", "seeds", "repeats"} {
		if c.IsSet(name) {
			command += fmt.Sprintf(" --%s%s %s", display.When(name == "tools", basePrefix), name, display.ShellWord(c.String(name)))
		}
	}
	return command
}
