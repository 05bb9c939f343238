package generate

import (
	"context"
	"io"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// ForLogs is Run for a run that takes other programs' logs: it has the config's pool, cases and properties, and plans no trial.
// The config may hold only properties. A run that was generated from this very config is left as it is.
func ForLogs(ctx context.Context, root, file string, log io.Writer) error {
	content, err := tree.ReadBytes(file)
	if err != nil {
		return err
	}
	dir, err := rundir.OpenIfThere(root)
	if err != nil {
		return err
	}
	if earlier := loadIfSound(dir); earlier != nil && len(earlier.Models)+len(earlier.FormerModels) > 0 {
		manifest, err := dir.Manifest()
		if err != nil || manifest.Hashes.ConfigFile == digest.File(content) {
			return err
		}
		return fault.Input(file, "the run "+root+" plans trials of its own, and was not generated from this config as it is now",
			"Leave out --config to use the run's pool, cases and properties, or name a new run with --run DIR.")
	}
	only, err := config.OnlyProperties(file)
	if err != nil {
		return err
	} else if only == nil {
		return Run(ctx, Options{Dir: root, Config: file, Log: log, noTrials: true})
	}
	return saveProperties(root, *only, rundir.Manifest{Config: tree.Raw(tree.Compact(only)), Hashes: rundir.Hashes{ConfigFile: digest.File(content)}})
}

// saveProperties keeps whatever pool and cases the run has.
func saveProperties(root string, properties config.Verification, manifest rundir.Manifest) error {
	dir, err := rundir.Create(root)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	setup := plan.New(plan.Plan{}, &pool.Pool{Format: pool.Format}, nil)
	if old, err := dir.Manifest(); err != nil || old.Hashes.Plan != "" {
		if setup, err = plan.Load(dir); err != nil {
			return err
		}
	}
	setup.Verification = properties
	return setup.Save(dir, manifest)
}
