package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/config"
	"toolcanary/internal/util/fault"
)

// DefaultRun is the run directory when --run is not given.
const DefaultRun = "runs/default"

// Trimmed makes a flag drop the spaces around its values.
var Trimmed = cli.StringConfig{TrimSpace: true}

// RunFlag names the run directory.
func RunFlag() cli.Flag {
	return &cli.StringFlag{Name: "run", Usage: "the run directory `DIR`", Value: DefaultRun, TakesFile: true}
}

// NoArguments refuses what a verb would otherwise ignore.
func NoArguments(c *cli.Command) error {
	if !c.Args().Present() || c.IsSet("merge") {
		return nil
	}
	return fault.Input("", fmt.Sprintf("unexpected argument %q", c.Args().First()), "Name a config with --config FILE and a run with --run DIR.")
}

// List reads a flag that may repeat, and whose values may be separated by commas.
func List(c *cli.Command, name string) (values []string) {
	for _, given := range c.StringSlice(name) {
		for value := range strings.SplitSeq(given, ",") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// FilterFlags narrow a verb to some models and cases.
func FilterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "models", Category: "Filters", Usage: "only the models in this comma-separated `LIST`; * matches anything"},
		&cli.StringSliceFlag{Name: "cases", Category: "Filters", Usage: "only the cases with an id in this `LIST`"},
		&cli.StringSliceFlag{Name: "tags", Category: "Filters", Usage: "only the cases with a tag in this `LIST`"},
	}
}

// flagsFirst puts the positional arguments last, after "--", so that the library takes each as it is.
func flagsFirst(args []string, known []cli.Flag) []string {
	var flags, positional []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch {
		case args[i] == "--":
			positional, i = append(positional, args[i+1:]...), len(args)
		case !strings.HasPrefix(args[i], "-") || name == "" || strings.ContainsAny(name, " \n"): // SQL may open with a comment
			positional = append(positional, args[i])
		case hasValue || !takesValue(name, known):
			flags = append(flags, args[i])
		case i+1 == len(args):
			return append(flags, args[i]) // for the library to report the missing value
		default:
			flags, i = append(flags, args[i], args[i+1]), i+1
		}
	}
	return slices.Concat(flags, []string{"--"}, positional)
}

func takesValue(name string, known []cli.Flag) bool {
	return slices.ContainsFunc(known, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// Properties reads the flags --property and --blocking.
func Properties(c *cli.Command) (properties []config.Property) {
	for _, flag := range []string{"property", "blocking"} {
		for _, value := range c.StringSlice(flag) {
			properties = append(properties, config.PropertyFromFlag(flag, value, flag == "blocking"))
		}
	}
	return properties
}
