package ingest

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/util/fault"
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

// merge gives dir the shards' plan and their events, once all are known to fit. Merging twice adds nothing.
func merge(dir *rundir.Dir, shards []shardRun, log io.Writer) error {
	if shards == nil {
		return nil
	}
	first := shards[0]
	earlier, _ := plan.Load(dir) // nil for a new directory
	p := first.setup.Plan
	for _, shard := range shards {
		if part := first.setup.DiffersIn(shard.setup); part != "" {
			return fault.Input(shard.dir.String(), fmt.Sprintf("this shard and %s differ in their %s", first.dir, part),
				"Run every shard with the same config and filters and, with reword, the same pool file. Nothing was merged.")
		}
		p.KeepModelsOf(shard.setup)
	}
	p.KeepModelsOf(earlier)
	setup := plan.New(p, first.setup.Pool, first.setup.Cases)
	if _, err := setup.ReadProgress(dir, earlier); err != nil {
		return err
	}
	for _, shard := range shards {
		if err := sealIfKilled(dir, shard.dir); err != nil {
			return err
		}
	}
	if err := checkServedAlike(setup, dir, shards); err != nil {
		return err
	}
	manifest, err := first.dir.Manifest()
	if err != nil {
		return err
	}
	if err := setup.Save(dir, manifest); err != nil {
		return err
	}
	for _, shard := range shards {
		if err := cmp.Or(dir.CopyMissing(shard.dir, rundir.EventsDir), dir.CopyMissing(shard.dir, rundir.GradesDir), dir.CopyMissing(shard.dir, rundir.ShardsDir)); err != nil {
			return err
		}
	}
	fmt.Fprintf(log, "ingest: merged %d directories\n", len(shards))
	return nil
}

// checkServedAlike refuses shards whose servers held different models under one name.
func checkServedAlike(setup *plan.Setup, dir *rundir.Dir, shards []shardRun) error {
	merged, err := event.ReadServedNames(dir)
	if err != nil {
		return err
	}
	for _, shard := range shards {
		own, err := event.ReadServedNames(shard.dir)
		if err != nil {
			return err
		}
		for _, model := range slices.Sorted(maps.Keys(own)) {
			before := slices.Clone(merged[model])
			for _, served := range own[model] {
				if err := setup.CheckServed(model, before, served); err != nil {
					return fmt.Errorf("merging %s: %w", shard.dir, err)
				}
				merged.Add(model, served)
			}
		}
	}
	return nil
}

// sealIfKilled brings out the finished trials in a shard's journal. A shard with none is only read.
func sealIfKilled(target, shard *rundir.Dir) error {
	if left, err := shard.List(rundir.JournalDir); left == nil || shard.IsAt(target.String()) {
		return err
	}
	release, err := shard.Lock()
	if err != nil {
		return err
	}
	defer release()
	return event.SealLeftovers(shard)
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
	// Where coverage shows that every trial is finished, the events need not be read.
	coverage, err := table.Coverages.Read(dir)
	if err != nil || !stopping.Applies(setup) && !slices.ContainsFunc(coverage, func(c table.Coverage) bool { return c.NNotRun+c.NInfra > 0 }) {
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
