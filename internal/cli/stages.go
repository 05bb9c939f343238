package cli

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/ingest"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/util/version"
)

// Ingest is the verb that scores the events.
func Ingest() *cli.Command { return withImport(scoring()) }

// scoring is Ingest without the flags of an import, whose names mean other things to run and judge.
func scoring() *cli.Command {
	verb := Stage("ingest", "classify every call and score every trial, also of other programs' logs", func(c *cli.Context) error {
		// The shell makes arguments of all but the first folder of --merge shards/*.
		return ingest.Run(c.Context, ingest.Options{
			Dir: c.String("run"), Merge: append(c.StringSlice("merge"), c.Args().Slice()...), AcceptLoss: c.Bool("accept-loss"), Log: os.Stderr,
		})
	})
	verb.Flags = append(verb.Flags,
		&cli.StringSliceFlag{Name: "merge", Usage: "first copy in the events of the shards that ran in `DIR`...", TakesFile: true, KeepSpace: true},
		&cli.BoolFlag{Name: "accept-loss", Usage: "go on without the files of events or grades that the run has lost", DisableDefaultText: true},
	)
	return verb
}

// Stage makes the verb of a stage that needs only the run directory.
// It takes --config too, so that a script can give every stage the same flags.
func Stage(name, usage string, work cli.ActionFunc) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage,
		Flags: []cli.Flag{RunFlag(), &cli.StringFlag{Name: "config", Usage: "only check that the run was generated from this `FILE`", TakesFile: true}},
		Action: func(c *cli.Context) error {
			if err := cmp.Or(NoArguments(c), checkGeneratedFrom(c.String("run"), c.String("config"))); err != nil {
				return err
			}
			return work(c)
		},
	}
}

// ScoredByEarlierRules reports whether a run's tables must be made again before anything is derived from them.
func ScoredByEarlierRules(run string) bool {
	dir, err := rundir.Open(run)
	if err != nil {
		return false // the stage reports it
	}
	rules := table.Rules(dir)
	return rules > 0 && rules < version.Rules
}

func checkGeneratedFrom(run, configFile string) error {
	if configFile == "" {
		return nil
	}
	content, err := tree.ReadBytes(configFile)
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
	verb := "generate"
	if only, _ := config.OnlyProperties(configFile); only != nil {
		verb = "ingest --from LOG"
	}
	return fault.Input(configFile, "the run "+run+" was not generated from this config as it is now", "Run: toolcanary "+verb+" --config "+configFile+" --run "+run)
}
