package analysis

import (
	"errors"

	"github.com/urfave/cli/v2"

	verbs "toolcanary/internal/cli"
	"toolcanary/internal/fault"
)

func runVerb() *cli.Command {
	generate := verbs.Generate()
	return &cli.Command{
		Name: "run", Usage: "run all five stages, resuming what is unfinished", Flags: generate.Flags,
		Action: func(c *cli.Context) error {
			if err := generate.Action(c); err != nil {
				return err
			}
			// Unfinished trials still get a report, which says that it is partial.
			unfinished := verbs.Execute().Action(c)
			if fault.ExitStatus(unfinished) == fault.StatusBadInput || c.Err() != nil {
				return errors.Join(unfinished, c.Err())
			}
			for _, stage := range []*cli.Command{verbs.Ingest(), verbs.Verify(), Analyze()} {
				if err := stage.Action(c); err != nil {
					return errors.Join(unfinished, err)
				}
			}
			return unfinished
		},
	}
}
