package generate

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"toolcanary/generate/internal/results"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// addRecorded gives the setup's pool the results in the runs and logs that the config names.
// dir and earlier are nil for a run that is new.
func (in *inputs) addRecorded(ctx context.Context, setup *plan.Setup, dir *rundir.Dir, earlier *plan.Setup) error {
	wanted := in.config.Results
	if wanted.Recorded == nil || in.noTrials { // a run that takes logs answers no call, and may be the very one named
		return nil
	}
	recorder := results.NewRecorder(setup, in.config.Keys(), wanted.Scrubs())
	if stored := in.storedResults(dir, earlier); stored != nil {
		fmt.Fprintln(in.Log, "generate: the recorded results stay as the stored trials had them; a new run reads results.recorded again")
		recorder.Keep(stored)
		setup.Pool.Recorded = recorder.Samples()
		return nil
	}
	for _, written := range wanted.Recorded {
		if err := in.readRecorded(ctx, in.config.Path(written), recorder); err != nil {
			return fmt.Errorf("results.recorded: %w", err)
		}
	}
	if recorder.LeftOut > 0 {
		fmt.Fprintf(in.Log, "generate: warning: %d recorded calls are left out, being too long or too many; name a log with only the traces that your cases need\n", recorder.LeftOut)
	}
	setup.Pool.Recorded = recorder.Samples()
	return nil
}

// storedResults returns the recorded results of the run that is resumed or replayed, if it named the same sources, or nil.
// Its trials rest on those, while a log may have grown or gone since. The sides of a comparison must both have today's.
func (in *inputs) storedResults(dir *rundir.Dir, earlier *plan.Setup) []pool.Samples {
	if earlier != nil && !in.ToCompare && in.namesSameSources(dir) {
		if files, _ := event.Files(dir); len(files) > 0 { // reading the run's progress reports the error
			return earlier.Pool.Recorded
		}
	}
	if in.recorded != nil && in.namesSameSources(in.recording) {
		return in.recorded.Pool.Recorded
	}
	return nil
}

func (in *inputs) namesSameSources(dir *rundir.Dir) bool {
	var was config.Results
	manifest, err := dir.Manifest()
	if err != nil {
		return false
	}
	stored, now := manifest.Config.Node().Get("results"), in.config.Results
	return stored != nil && tree.Decode(stored, &was) == nil && slices.Equal(was.Recorded, now.Recorded) && was.Scrubs() == now.Scrubs()
}

func (in *inputs) readRecorded(ctx context.Context, path string, recorder *results.Recorder) error {
	dir, err := rundir.Open(path)
	if _, noManifest := os.Stat(filepath.Join(path, rundir.ManifestFile)); noManifest != nil {
		if in.Import == nil {
			return fault.Input(path, "this is no run, and this program reads no logs",
				"Use toolcanary itself, or import the logs with: toolcanary-ingest --run DIR --from LOGS, and name DIR.")
		}
		scratch, tempErr := os.MkdirTemp("", "toolcanary-logs-")
		if tempErr != nil {
			return tempErr
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if err = in.Import(ctx, path, scratch); err == nil {
			dir, err = rundir.Open(scratch)
		}
	}
	if err != nil {
		return err
	}
	if dir.IsAt(in.Dir) {
		return fault.Input(path, "a run cannot take its results from itself", "Name a new run with --run DIR.")
	}
	hasResults, err := recorder.Read(ctx, dir)
	if err == nil && !hasResults {
		return fault.Input(path, "it has no logged or live result of any of the config's tools",
			"Name the logs of an agent that calls these tools, under these names. The view calls of an imported run shows what a log has.")
	}
	return err
}

func describeRecorded(log io.Writer, setup *plan.Setup) {
	calls := 0
	for _, samples := range setup.Pool.Recorded {
		calls += len(samples.Calls)
	}
	if calls > 0 {
		fmt.Fprintf(log, "generate: the run's pool.json has %s, which the models will see; the scrubber misses what nothing labels\n",
			display.Counted(int64(calls), "recorded result"))
	}
}
