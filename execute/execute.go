package execute

import (
	"cmp"
	"context"
	"io"

	"toolcanary/execute/internal/progress"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// Options say which trials of a run to execute, and how.
type Options struct {
	// Dir is a run directory that generate has prepared.
	Dir string
	// Config is the config file to read a live server's literal values from, which a run does not store. "" is the one that generate read.
	Config string
	// Beside lists more run directories. Their trials are interleaved with those of Dir, within the same concurrency and limits.
	Beside []string
	// Shard, such as "2/8", runs only that part of the plan. Shards may share Dir.
	Shard string
	// Chunk names this Run as one of many that divide Dir. It then locks and reads only what was done under that name.
	Chunk string
	// Observe, if it is not nil, is shown each attempt once it is recorded, from several goroutines.
	Observe func(event.Attempt)
	// Models, Conditions, Cases and Tags run only the trials that match. A pattern may hold * and ?.
	Models, Conditions, Cases, Tags []string
	// Only, if it is not nil, narrows them further, trial by trial.
	Only func(event.Key) bool
	// URL is where this process finds the served model, in place of the plan's address. The filters must leave only one.
	URL string
	// Limits and Cache replace the config's, where they are set.
	Limits Limits
	Cache  string
	// Account, if it is not nil, makes the limits hold over all the Runs that are given it.
	Account *Account
	// Replay is a recorded run to take the replies from, in place of any server.
	Replay string
	// KeepGoing lets the other models finish when one cannot be used, such as one that is gone or fails its checks.
	KeepGoing bool
	// NoDoctor skips the checks that are made of each endpoint before its trials.
	NoDoctor bool
	// DryRun writes an estimate of the work to Out, and does none of it.
	DryRun bool
	// Out receives the estimate, or Doctor's report. Log receives progress and warnings. Nil discards.
	Out, Log io.Writer
}

func (o Options) filter() plan.Filter {
	return plan.Filter{Models: o.Models, Conditions: o.Conditions, Cases: o.Cases, Tags: o.Tags}
}

// Run executes the trials that are not finished yet. It returns an error if any is left.
func Run(ctx context.Context, opts Options) error {
	shard, err := plan.ParseShard(opts.Shard)
	if err != nil {
		return err
	}
	if opts.Replay != "" && opts.Beside != nil {
		return fault.Input("--replay", "one recording cannot answer several runs", "Replay each run by itself.")
	}
	c := &command{opts: opts, log: progress.NewLog(opts.Log, "execute")}
	var runs []*run
	for _, path := range append([]string{opts.Dir}, opts.Beside...) {
		r := &run{command: c, work: plan.Work{Shard: shard, Only: opts.Only}}
		runs = append(runs, r)
		if err = r.open(path); err != nil {
			break
		}
	}
	if err == nil && !opts.DryRun {
		err = c.execute(ctx, runs)
	}
	for _, r := range runs {
		// A journal that cannot be sealed outranks a limit or a failed trial: it must be mended first.
		err = cmp.Or(r.close(), err)
	}
	return err
}
