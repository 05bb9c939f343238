package app

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/util/version"
)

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

// LeavesAReport is true of success, of a blocking check that failed, and of unfinished trials, whose report says it is partial.
func LeavesAReport(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return err == nil || ok && (known.Status == fault.StatusIncomplete || known.Status == fault.StatusFailed)
}
