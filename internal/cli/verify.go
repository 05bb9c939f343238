package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/ingest"
	"toolcanary/internal/config"
	"toolcanary/nuxmv"
)

// Verify is the verb that checks the traces.
func Verify() *cli.Command {
	verb := Stage("verify", "compile the traces to SMV models and check their properties", func(c *cli.Context) error {
		if ScoredByEarlierRules(c.String("run")) {
			if err := ingest.Run(c.Context, ingest.Options{Dir: c.String("run"), Log: os.Stderr}); !LeavesAReport(err) {
				return err
			}
		}
		return nuxmv.Run(c.Context, verifyOptions(c))
	})
	verb.Flags = append(verb.Flags, verifyFlags()...)
	return verb
}

func verifyFlags() []cli.Flag {
	const category = "Verification"
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "property", Category: category, KeepSpace: true, Usage: "also check this `RULE`, such as 'no-delete: never call(delete_*)'"},
		&cli.StringSliceFlag{Name: "blocking", Category: category, KeepSpace: true, Usage: "exit 1 if this `RULE`, or the property of this name, fails"},
		&cli.StringFlag{
			Name: "checker", Category: category, TakesFile: true, Usage: "also check with an installed `PROGRAM`: nuxmv, nusmv or a path",
			// So that run says that it is missing before the trials, not after.
			Action: func(c *cli.Context, _ string) error { return verifyOptions(c).Validate() },
		},
		&cli.DurationFlag{Name: "checker-timeout", Category: category, Value: nuxmv.DefaultTimeLimit, Usage: "give that program this much `TIME` for each SMV file"},
	}
}

func verifyOptions(c *cli.Context) nuxmv.Options {
	return nuxmv.Options{
		Dir: c.String("run"), Properties: flagProperties(c), Checker: c.String("checker"), TimeLimit: c.Duration("checker-timeout"), Out: os.Stdout, Log: os.Stderr,
	}
}

func flagProperties(c *cli.Context) (properties []config.Property) {
	for _, flag := range []string{"property", "blocking"} {
		for _, value := range c.StringSlice(flag) {
			properties = append(properties, config.PropertyFromFlag(flag, value, flag == "blocking"))
		}
	}
	return properties
}
