// Package generatecmd is the command line of the generate stage.
package generatecmd

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/generate"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/config"
)

// Overrides are the flags that each stand for the config key of the same name.
var Overrides = []struct{ Name, Usage string }{
	{"url", "test the model at this `URL`, in place of the config's models"},
	{"model", "that model's `NAME` on its server; anthropic/NAME, openai/NAME, gemini/NAME and openrouter/NAME need no --url"},
	{"api", "the `PROTOCOL` that it is asked in: chat, messages or responses"},
	{"api-key-env", "the environment `VARIABLE` that holds that model's key"},
	{"tools-as", "how that model gets the tools: native, or prompt if its template has no tool support (`HOW`)"},
	{"concurrency", "run `N` of that model's trials at once"},
	{"params", "that model's request parameters, as `JSON` such as '{\"temperature\": 0}'"},
	{"tools", "take the tools from this `FILE` alone"},
	{"conditions", "comma-separated `LIST` of baseline, control, declared, subtle, full, distractors or other variants"},
	{"seeds", "comma-separated `LIST` of seeds, each an order of the tools"},
	{"order", "list the tools per-group, per-seed, per-case or as-listed by their sources (`HOW`)"},
	{"repeats", "run each trial `N` times"},
	{"sample", "run only a fixed sample of `N` cases"},
	{"max-turns", "end a trial after `N` replies"},
	{"until", "end a trial at its answer, or at its first_decision (`WHERE`)"},
	{"measure", "read first decisions as samples, or as probabilities from llama-server, vLLM or SGLang (`HOW`)"},
	{"control-case", "the case with this `ID`, or auto, goes unchanged into baseline and every variant"},
	{"accept-served", "pool the replies of the served models in this `LIST` with a model's earlier ones; * matches anything"},
}

// Command is the verb that makes the pool and the plan. options is Options, or adds to it.
func Command(options func(*cli.Command) generate.Options) *cli.Command {
	return &cli.Command{
		Name: "generate", Usage: "make the canaries and the plan of trials", Flags: Flags(),
		Action: func(ctx context.Context, c *cli.Command) error {
			if err := app.NoArguments(c); err != nil {
				return err
			}
			return generate.Run(ctx, options(c))
		},
	}
}

// Flags are shared with the verbs that generate a run first.
func Flags() []cli.Flag {
	flags := []cli.Flag{app.RunFlag(), &cli.StringFlag{
		Name: "config", Usage: "the config `FILE`", DefaultText: config.DefaultFile + " if there is one, else the bundled suite", TakesFile: true,
	}}
	for _, flag := range Overrides {
		flags = append(flags, &cli.StringFlag{Name: flag.Name, Usage: flag.Usage, Category: "In place of the config's"})
	}
	return append(flags, app.FilterFlags()...)
}

// Options reads Flags.
func Options(c *cli.Command) generate.Options {
	overrides := map[string]string{}
	for _, flag := range Overrides {
		if c.IsSet(flag.Name) {
			overrides[flag.Name] = c.String(flag.Name)
		}
	}
	return generate.Options{
		Dir: c.String("run"), Config: c.String("config"), Flags: overrides, Properties: app.Properties(c),
		Models: app.List(c, "models"), Cases: app.List(c, "cases"), Tags: app.List(c, "tags"), Out: os.Stdout, Log: os.Stderr,
	}
}
