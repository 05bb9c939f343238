package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/generate"
	"toolcanary/internal/config"
)

// overrideFlags each stand for the config key of the same name.
var overrideFlags = []struct{ name, usage string }{
	{"url", "test the model at this OpenAI-compatible `URL`, in place of the config's models"},
	{"model", "that model's `NAME` on its server"},
	{"api-key-env", "the environment `VARIABLE` that holds that model's key"},
	{"tools-as", "how that model gets the tools: native, or prompt if its template has no tool support (`HOW`)"},
	{"concurrency", "run `N` of that model's trials at once"},
	{"params", "that model's request parameters, as `JSON` such as '{\"temperature\": 0}'"},
	{"tools", "take the tools from this `FILE` alone"},
	{"conditions", "comma-separated `LIST` of baseline, control, declared, subtle, full, distractors or other variants"},
	{"seeds", "comma-separated `LIST` of seeds, each an order of the tools"},
	{"repeats", "run each trial `N` times"},
	{"sample", "run only a fixed sample of `N` cases"},
	{"max-turns", "end a trial after `N` replies"},
	{"until", "end a trial at its answer, or at its first_decision (`WHERE`)"},
	{"control-case", "the case with this `ID`, or auto, goes unchanged into baseline and every variant"},
	{"accept-served", "pool the replies of the served models in this `LIST` with a model's earlier ones; * matches anything"},
}

// Generate is the verb that makes the pool and the plan.
func Generate() *cli.Command {
	return &cli.Command{
		Name: "generate", Usage: "make the canaries and the plan of trials", Flags: generateFlags(),
		Action: func(c *cli.Context) error {
			if err := NoArguments(c); err != nil {
				return err
			}
			return generate.Run(c.Context, generateOptions(c))
		},
	}
}

func generateFlags() []cli.Flag {
	flags := []cli.Flag{RunFlag(), &cli.StringFlag{
		Name: "config", Usage: "the config `FILE`", DefaultText: config.DefaultFile + " if there is one, else the bundled suite", TakesFile: true,
	}}
	for _, flag := range overrideFlags {
		flags = append(flags, &cli.StringFlag{Name: flag.name, Usage: flag.usage, Category: "In place of the config's"})
	}
	return append(flags, filterFlags()...)
}

func generateOptions(c *cli.Context) generate.Options {
	overrides := map[string]string{}
	for _, flag := range overrideFlags {
		if c.IsSet(flag.name) {
			overrides[flag.name] = c.String(flag.name)
		}
	}
	return generate.Options{
		Dir: c.String("run"), Config: c.String("config"), Flags: overrides, Properties: flagProperties(c),
		Models: list(c, "models"), Cases: list(c, "cases"), Tags: list(c, "tags"), Out: os.Stdout, Log: os.Stderr,
	}
}
