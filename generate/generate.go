// Package generate is the first stage: from a config's tools and cases it
// makes the pool of canaries and the plan of trials.
package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/cost"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/tool/pool"
)

// Options say what to generate, and where.
type Options struct {
	// Dir is the run directory. It is made if it is missing.
	Dir string
	// Config is the config file. "" means toolcanary.yaml if there is one, and else the bundled suite.
	Config string
	// Flags override the config as the command line does, by flag name: {"seeds": "1,2"}.
	Flags map[string]string
	// Models, Cases and Tags plan only the trials that match. A pattern may hold * and ?.
	Models, Cases, Tags []string
	// Given, if it is not nil, stands in for the config's tools and cases.
	Given *Given
	// Properties are those that verify will be given beside the config's. They are checked, and not kept.
	Properties []config.Property
	// Replay is a recorded run whose canaries to keep. With no config, its tools, cases and plan are kept too.
	Replay string
	// ComparedWith is a run whose trials this one's will be paired with, or "". A renamed tool keeps
	// the place that it has there, and a new run whose config names no order of tools takes that run's.
	ComparedWith string
	// Freshness says whether an MCP server is asked for its tools when the config also has a snapshot of them.
	Freshness load.Freshness
	// Unchecked, if set, is called with the path of each snapshot that was used because its server could not be asked.
	Unchecked func(file string)
	// Import adds the traces of a log to the run at dir, as ingest.Import does. With nil, results.recorded may name only runs.
	Import func(ctx context.Context, log, dir string) error
	// Rehearsal asks no model to reword or to write results, and leaves the config's pool file alone.
	Rehearsal bool
	// Route makes a rehearsal ask the router's embeddings endpoint all the same.
	Route bool
	// ToServe plans no model, and only checks a run that has planned or imported trials.
	ToServe bool
	// ToCompare marks a side of a gate or a night of a sweep.
	ToCompare bool
	// NoCache leaves the config's reply cache out of the plan.
	NoCache bool
	// DryRun is a rehearsal that writes only to Out: an estimate of the work that is left, in Shard if that is set.
	DryRun bool
	Shard  string
	// Log receives a line on what was done, and warnings. Nil writers discard.
	Out, Log io.Writer

	noTrials bool // plan none, whatever models the config has
}

// Run writes the pool, the cases and the plan. It changes nothing if they would contradict a finished trial.
func Run(ctx context.Context, opts Options) error {
	opts.Log, opts.Rehearsal = cmp.Or(opts.Log, io.Discard), opts.Rehearsal || opts.DryRun
	shard, err := plan.ParseShard(opts.Shard)
	if err != nil {
		return err
	}
	in, err := readInputs(ctx, opts)
	if err != nil {
		return err
	}
	if opts.DryRun {
		return in.dryRun(ctx, shard)
	}
	dir, err := rundir.Create(opts.Dir)
	if err != nil {
		return err
	}
	releaseSetup, err := dir.LockSetup()
	if err != nil {
		return err
	}
	defer releaseSetup()
	if opts.ToServe {
		earlier := loadIfSound(dir)
		if has, err := hasOtherTrials(dir, earlier); err != nil {
			return err
		} else if has {
			return in.confirmSameTools(ctx, dir, earlier)
		}
	}
	release, err := dir.Lock()
	if errors.Is(err, rundir.ErrBusy) {
		return in.confirmUnchanged(ctx, dir, err)
	} else if err != nil {
		return err
	}
	defer release()
	return in.write(ctx, dir)
}

func (in *inputs) write(ctx context.Context, dir *rundir.Dir) error {
	if err := event.SealLeftovers(dir); err != nil {
		return err
	}
	earlier := loadIfSound(dir)
	setup, err := in.setup(ctx, dir, earlier)
	if err != nil {
		return err
	}
	if in.noTrials {
		setup.Models, setup.Stop = nil, nil
	}
	progress, err := setup.ReadProgress(dir, earlier)
	if err != nil {
		return err
	}
	if err := in.savePinnedPool(setup.Pool); err != nil {
		return err
	}
	if err := setup.Save(dir, in.manifest); err != nil {
		return err
	}
	if setup.SameAs(earlier) {
		fmt.Fprintln(in.Log, "generate: up to date")
	} else {
		describe(in.Log, setup)
	}
	if progress.Unplanned > 0 {
		fmt.Fprintf(in.Log, "generate: the run also holds %d finished trials that this plan does not list; they stay in the tables\n", progress.Unplanned)
	}
	return nil
}

// confirmUnchanged lets a shard join a run that others are executing, if it would generate the same. Otherwise it returns busy.
func (in *inputs) confirmUnchanged(ctx context.Context, dir *rundir.Dir, busy error) error {
	in.Rehearsal = true
	earlier := loadIfSound(dir)
	setup, err := in.setup(ctx, dir, earlier)
	if err != nil || earlier == nil {
		return cmp.Or(err, busy)
	}
	// Each shard may have a server of its own, and hands its --url to execute.
	if in.Flags["url"] != "" && len(earlier.Models) == 1 {
		setup.Models[0].URL = earlier.Models[0].URL
	}
	if !setup.SameAs(earlier) {
		return busy
	}
	fmt.Fprintln(in.Log, "generate: up to date")
	return nil
}

func (in *inputs) dryRun(ctx context.Context, shard plan.Shard) error {
	dir, err := rundir.OpenIfThere(in.Dir)
	if err != nil {
		return err
	}
	earlier := loadIfSound(dir)
	work := plan.Work{Shard: shard}
	if work.Setup, err = in.setup(ctx, dir, earlier); err != nil {
		return err
	}
	if work.Progress, err = work.Setup.PeekProgress(dir, earlier); err != nil {
		return err
	}
	if stopping.Applies(work.Setup) {
		watches, err := stopping.Resume(dir, work.Setup)
		if err != nil {
			return err
		}
		work.Only = stopping.Needed(watches)
	}
	return cost.Write(cmp.Or(in.Out, io.Discard), work)
}

// loadIfSound returns nil for a run that is new, or whose files generate is about to mend.
func loadIfSound(dir *rundir.Dir) *plan.Setup {
	setup, _ := plan.Load(dir)
	return setup
}

func describe(log io.Writer, setup *plan.Setup) {
	kinds := map[pool.Kind]int{}
	for _, entry := range setup.Pool.Tools {
		kinds[entry.Kind]++
	}
	fmt.Fprintf(log, "generate: %d tools, %d canaries, %d cases, %d trials\n", kinds[pool.Real], kinds[pool.Canary], len(setup.CaseIDs), setup.NTrials())
	describeVariants(log, setup)
	describeRecorded(log, setup)
	describeUnsent(log, setup)
	describeAttacks(log, setup)
	describeTwins(log, setup)
	if bare := setup.CasesWithoutCanaries(); bare != nil {
		fmt.Fprintf(log, "generate: warning: %d cases, such as %q, are offered no canary under some canary condition, and are left out of CSR there\n", len(bare), bare[0])
	}
	describeWithheld(log, setup)
}
