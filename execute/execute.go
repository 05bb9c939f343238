// Package execute is the second stage: it puts each planned trial to its model
// and records what happens as events. It scores nothing.
package execute

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/estimate"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/sandbox"
)

// Options say which trials of a run to execute, and how.
type Options struct {
	// Dir is a run directory that generate has prepared.
	Dir string
	// Shard, such as "2/8", runs only that part of the plan. Shards may share Dir.
	Shard string
	// Models, Conditions, Cases and Tags run only the trials that match. A pattern may hold * and ?.
	Models, Conditions, Cases, Tags []string
	// URL is where this process finds the served model, in place of the plan's address. The filters must leave only one.
	URL string
	// Limits and Cache replace the config's, where they are set.
	Limits Limits
	Cache  string
	// Replay is a recorded run to take the replies from, in place of any server.
	Replay string
	// NoDoctor skips the checks that are made of each endpoint before its trials.
	NoDoctor bool
	// DryRun writes an estimate of the work to Out, and does none of it.
	DryRun bool
	// Out receives the estimate, or Doctor's report. Log receives progress and warnings. Nil discards.
	Out, Log io.Writer
}

// Limits end a Run early, leaving the rest for the next. Zero is no limit.
type Limits struct {
	Requests, Tokens int64
	Cost             float64
	Time             time.Duration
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
	dir, err := rundir.Open(opts.Dir)
	if err != nil {
		return err
	}
	s := &sweep{opts: opts, log: cmp.Or(opts.Log, io.Discard), work: plan.Work{Shard: shard}}
	if opts.DryRun {
		if err := s.load(dir); err != nil {
			return err
		}
		return estimate.Write(cmp.Or(opts.Out, io.Discard), s.work)
	}

	owner, lock := event.WholeRun, dir.Lock
	if shard.Count > 0 {
		owner, lock = shard.Name(), func() (func(), error) { return dir.LockShard(shard.Name()) }
	}
	release, err := lock()
	if err != nil {
		return err
	}
	defer release()
	if s.journal, err = event.OpenJournal(dir, owner); err != nil {
		return err
	}
	if err = s.load(dir); err == nil && shard.Count > 0 {
		err = shard.MarkStarted(dir)
	}
	if err == nil {
		err = s.run(ctx, dir)
	}
	// A journal that cannot be sealed outranks a limit or a failed trial: it must be mended first.
	return cmp.Or(s.journal.Close(), err)
}

// load reads what the run plans and what it has done.
func (s *sweep) load(dir *rundir.Dir) (err error) {
	if s.setup, err = plan.Load(dir); err != nil {
		return err
	}
	if s.setup.BuiltIn != plan.ThisProgram() {
		return fault.Input(dir.String(), "the plan was made by another version of toolcanary, with other built-in prompts or data",
			"Run generate on this run again, or use the version in its manifest.json.")
	}
	if s.kept, err = s.setup.Narrow(s.opts.filter()); err != nil {
		return err
	}
	if err := relocate(s.kept, s.opts.URL); err != nil {
		return err
	}
	s.work.Setup, s.work.Kept = s.setup, s.kept.NewProgress()
	read := s.setup.ReadProgress
	if s.opts.DryRun {
		read = s.setup.PeekProgress
	}
	s.work.Progress, err = read(dir, nil)
	s.tools = sandbox.NewTools(s.setup.Pool, s.setup.Suite)
	return err
}

// relocate points the one served model at address, unless that is "".
func relocate(setup *plan.Setup, address string) error {
	if address == "" {
		return nil
	}
	setup.Models = slices.Clone(setup.Models)
	served := 0
	for i := range setup.Models {
		if model := &setup.Models[i]; model.Baseline == "" {
			model.URL, model.URLs, served = address, nil, served+1
		}
	}
	if served != 1 {
		return fault.Input("--url", fmt.Sprintf("it stands for one served model, and the plan has %d", served), "Choose one with --models NAME.")
	}
	return config.CheckURL(address, doc.Pos{File: "--url"})
}

func (s *sweep) limits() (config.Limits, error) {
	given := s.opts.Limits
	limits := config.Limits{Requests: given.Requests, Tokens: given.Tokens, Cost: given.Cost, Time: config.Duration(given.Time)}.Or(s.setup.Limits)
	for _, model := range s.kept.Models {
		if limits.Cost > 0 && model.Baseline == "" && model.Price == nil {
			return limits, fault.Input(fmt.Sprintf("model %q", model.Name), "a limit on cost needs every served model's price",
				"Add what a million tokens cost to the model in the config: price: {input: 0.15, output: 0.60}.")
		}
	}
	return limits, nil
}
