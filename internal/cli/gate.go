package cli

import (
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/config/load"
	"toolcanary/internal/util/fault"
)

const basePrefix = "base-"

// baseFlags each say what the base has in place of the flag of the same name.
var baseFlags = []struct{ name, usage string }{
	{"tools", "the tools before the change, in a `FILE`"},
	{"config", "the config `FILE` before the change, for another system prompt, model or set of cases"},
	{"model", "the model's `NAME` before the change; needs --url and --model"},
	{"url", "the server's `URL` before the change; needs --url and --model"},
}

// ChangeFlags are those of run that suit a pair of runs, without --run, and those that describe the base.
func ChangeFlags() []cli.Flag {
	flags := slices.DeleteFunc(append(generateFlags(), executeFlags()...), func(flag cli.Flag) bool {
		return !slices.Contains([]string{
			"config", "tools", "url", "model", "api-key-env", "tools-as", "concurrency", "params", "conditions", "seeds", "repeats", "sample", "max-turns",
			"until", "control-case", "models", "cases", "tags", "dry-run", "cache", "no-doctor", "limit-requests", "limit-tokens", "limit-cost", "limit-time",
		}, flag.Names()[0])
	})
	for _, flag := range baseFlags {
		flags = append(flags, &cli.StringFlag{Name: basePrefix + flag.name, Usage: flag.usage, Category: "Before the change"})
	}
	return flags
}

// Change reads ChangeFlags. The base has what the new side has, except where its own flags say otherwise.
func Change(c *cli.Context) (base, next generate.Options, trials execute.Options, err error) {
	next = generateOptions(c)
	base = next
	base.Flags = maps.Clone(next.Flags)
	delete(base.Flags, "tools")
	described := false
	for _, flag := range baseFlags {
		name := basePrefix + flag.name
		switch described = described || c.IsSet(name); {
		case !c.IsSet(name):
		case c.String(name) == "":
			return base, next, trials, fault.Input("--"+name, "is empty", "Give it a value, or leave it out.")
		case flag.name == "config":
			base.Config = c.String(name)
		default:
			base.Flags[flag.name] = c.String(name)
		}
	}
	if !described && !c.IsSet("tools") {
		return base, next, trials, fault.Input("", "gate needs to know what there was before the change",
			"Write: toolcanary gate --base-tools OLD --tools NEW. For another system prompt or model, give --base-config OLD.")
	}
	// A server has only its new tools, so a base that stands for earlier ones takes them from its snapshot.
	if c.IsSet(basePrefix+"config") || c.IsSet(basePrefix+"tools") || c.IsSet("tools") {
		base.Freshness = load.AsSaved
	}
	trials, err = executeOptions(c)
	return base, next, trials, err
}
