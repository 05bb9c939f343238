package ingest

import (
	"fmt"
	"io"
	"strings"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

const shardsNamed = 20

// shardRun is a run directory in which some shards were executed.
type shardRun struct {
	dir   *rundir.Dir
	setup *plan.Setup
}

func openShards(roots []string) (shards []shardRun, err error) {
	for _, root := range roots {
		var shard shardRun
		if shard.dir, err = rundir.Open(root); err != nil {
			return nil, err
		}
		if shard.setup, err = plan.Load(shard.dir); err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	return shards, nil
}

// merge copies the shards' events into dir, once all are known to fit its plan. Merging twice adds nothing.
func merge(dir *rundir.Dir, shards []shardRun, log io.Writer) error {
	if shards == nil {
		return nil
	}
	fresh, setup := !dir.Exists(rundir.PlanFile), shards[0].setup
	if !fresh {
		var err error
		if setup, err = plan.Load(dir); err != nil {
			return err
		}
	}
	for _, shard := range shards {
		if err := checkFit(dir, setup, shard); err != nil {
			return err
		}
	}
	if fresh {
		manifest, err := shards[0].dir.Manifest()
		if err != nil {
			return err
		}
		if err := setup.Save(dir, manifest); err != nil {
			return err
		}
	}
	for _, shard := range shards {
		for _, folder := range []string{rundir.EventsDir, rundir.ShardsDir} {
			if err := dir.CopyMissing(shard.dir, folder); err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(log, "ingest: merged %d directories\n", len(shards))
	return nil
}

func checkFit(dir *rundir.Dir, setup *plan.Setup, shard shardRun) error {
	// A shard that was killed has finished trials in its journal. Any other is only read.
	if left, _ := shard.dir.List(rundir.JournalDir); left != nil && !shard.dir.IsAt(dir.String()) {
		release, err := shard.dir.Lock()
		if err != nil {
			return err
		}
		defer release()
		if err := event.SealLeftovers(shard.dir); err != nil {
			return err
		}
	}
	fingerprints := setup.Fingerprinter()
	for outcome, err := range event.Outcomes(shard.dir) {
		if err != nil {
			return err
		}
		changed := fingerprints.Changed(outcome.Header)
		if _, known := setup.Model(outcome.Model); !known {
			changed = "its model is not in the plan"
		}
		if changed != "" && outcome.Ended != event.EndedInfra {
			return fault.Input(shard.dir.String(),
				fmt.Sprintf("this shard ran under another config. For %s, %s%s", plan.Describe(outcome.Key), changed, setup.Difference(shard.setup, outcome.Key)),
				"Give every shard the same config and, with reword, the same pool file. Nothing was merged.")
		}
	}
	return nil
}

// checkShards returns an error that names the shards with unfinished trials.
func checkShards(dir *rundir.Dir) error {
	if started, err := dir.List(rundir.ShardsDir); started == nil {
		return err
	}
	setup, err := plan.Load(dir)
	if err != nil {
		return err
	}
	progress, err := setup.ReadProgress(dir, nil)
	if err != nil {
		return err
	}
	unfinished, err := setup.UnfinishedShards(dir, progress)
	if unfinished == nil || err != nil {
		return err
	}
	if more := len(unfinished) - shardsNamed; more > 0 {
		unfinished = append(unfinished[:shardsNamed], fmt.Sprintf("and %d more", more))
	}
	return fault.Incomplete("the tables are partial: "+strings.Join(unfinished, "; "),
		"Run those shards (and merge them, if they run elsewhere), or finish the run without --shard.")
}
