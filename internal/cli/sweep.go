package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"toolcanary/execute"
	"toolcanary/generate"
)

// RunsFlag names the folder that holds a sweep's nights.
func RunsFlag() cli.Flag {
	return &cli.StringFlag{Name: "runs", Usage: "the folder `DIR` that holds a run for each night", Value: "runs/nightly", TakesFile: true}
}

// NightFlags are those of run that suit a night: it has no cache, no recording and no shards.
func NightFlags() []cli.Flag {
	return slices.DeleteFunc(slices.Concat([]cli.Flag{RunsFlag()}, generateFlags(), executeFlags()), func(flag cli.Flag) bool {
		return slices.Contains([]string{"run", "cache", "replay", "shard", "dry-run"}, flag.Names()[0])
	})
}

// Night reads NightFlags.
func Night(c *cli.Context) (generate.Options, execute.Options, error) {
	trials, err := executeOptions(c)
	trials.URL = "" // it is in the plan
	return generateOptions(c), trials, err
}

// Models reads the flag models.
func Models(c *cli.Context) []string { return list(c, "models") }
