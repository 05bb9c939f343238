package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/execute"
	"toolcanary/ingest"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
	"toolcanary/nuxmv"
)

// Execute is the verb that runs the trials.
func Execute() *cli.Command {
	return Stage("execute", "run the unfinished trials into the event log", func(ctx context.Context, dir string) error {
		return execute.Run(ctx, execute.Options{Dir: dir, Log: os.Stderr})
	})
}

// Ingest is the verb that scores the events.
func Ingest() *cli.Command {
	return Stage("ingest", "classify every call and score every trial", func(ctx context.Context, dir string) error {
		return ingest.Run(ctx, ingest.Options{Dir: dir, Log: os.Stderr})
	})
}

// Verify is the verb that checks the traces.
func Verify() *cli.Command {
	return Stage("verify", "compile the traces to SMV models and check their properties", func(ctx context.Context, dir string) error {
		return nuxmv.Run(ctx, nuxmv.Options{Dir: dir, Log: os.Stderr})
	})
}

// Stage makes the verb of a stage that needs only the run directory.
// It takes --config too, so that a script can give every stage the same flags.
func Stage(name, usage string, work func(ctx context.Context, dir string) error) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage,
		Flags: []cli.Flag{RunFlag(), &cli.StringFlag{Name: "config", Usage: "only check that the run was generated from this `FILE`", TakesFile: true}},
		Action: func(c *cli.Context) error {
			if err := cmp.Or(NoArguments(c), checkGeneratedFrom(c.String("run"), c.String("config"))); err != nil {
				return err
			}
			return work(c.Context, c.String("run"))
		},
	}
}

func checkGeneratedFrom(run, configFile string) error {
	if configFile == "" {
		return nil
	}
	content, err := doc.ReadBytes(configFile)
	if err != nil {
		return err
	}
	dir, err := rundir.Open(run)
	if err != nil {
		return err
	}
	manifest, err := dir.Manifest()
	if err != nil || manifest.Hashes.ConfigFile == digest.File(content) {
		return err
	}
	return fault.Input(configFile, "the run "+run+" was not generated from this config as it is now", "Run: toolcanary generate --config "+configFile+" --run "+run)
}
