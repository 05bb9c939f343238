// Package gate puts the stages together for a pull request: it runs the cases
// before and after a change, reruns those that flipped, and compares the two.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"toolcanary/analyze"
	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/estimate"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

// Options say what changed, and what fails.
type Options struct {
	// Dir gets a folder for each distinct change, which holds the runs base and new.
	Dir string
	// Base and New say what to generate before and after the change. Their Dir and writers are not used.
	Base, New generate.Options
	// Execute gives the limits, the cache and whether to skip doctor. With DryRun only the cost is printed.
	Execute execute.Options
	// Margin replaces the config's, if it is not 0.
	Margin  float64
	Strict  bool
	Outputs analyze.Outputs
	// Cost receives the estimates, and Log the progress.
	Cost, Log io.Writer
}

type gate struct {
	Options
	base, next *side
}

// Run returns nil if the change passes. The same options resume it, or give the same verdict with no request.
func Run(ctx context.Context, opts Options) error {
	g := &gate{Options: opts}
	if err := cmp.Or(opts.Outputs.Check(), g.chooseSides()); err != nil {
		return err
	}
	if err := g.rehearse(ctx); err != nil {
		return err
	}
	if err := g.printCost("Cost", nil); err != nil {
		return err
	}
	fmt.Fprintf(g.Cost, "Each flipped case then adds %d or more trials for each seed that it flipped on.\n", 2*g.next.setup.Gate.FewestReruns())
	if opts.Execute.DryRun {
		return nil
	}
	if err := g.generate(ctx); err != nil {
		return err
	}
	g.Execute.Dir, g.Execute.Beside, g.Execute.Log, g.Execute.Account = g.next.Dir, []string{g.base.Dir}, g.Log, new(execute.Account)
	comparison, unfinished := g.compare(ctx, execute.Run(ctx, g.Execute))
	if unfinished == nil && fault.ExitStatus(comparison.Err()) == fault.StatusIncomplete {
		comparison, unfinished = g.compare(ctx, g.rerun(ctx, slices.Concat(comparison.Reruns())))
	}
	if comparison == nil {
		return unfinished
	}
	return cmp.Or(comparison.Write(g.Outputs), unfinished, comparison.Err())
}

// compare follows an execute that returned executed. If that left trials unfinished, it returns both a comparison and the error.
func (g *gate) compare(ctx context.Context, executed error) (*analyze.Comparison, error) {
	if known, ok := errors.AsType[*fault.Error](executed); executed != nil && (!ok || known.Status != fault.StatusIncomplete || ctx.Err() != nil) {
		return nil, executed
	}
	for _, s := range g.sides() {
		if err := ingest.Run(ctx, ingest.Options{Dir: s.Dir}); err != nil {
			return nil, errors.Join(err, executed)
		}
	}
	comparison, err := analyze.Compare(analyze.CompareOptions{Base: g.base.Dir, Dir: g.next.Dir, Margin: g.Margin, Reruns: true, Strict: g.Strict})
	if err != nil {
		return nil, errors.Join(err, executed)
	}
	return comparison, executed
}

// rerun executes fresh repeats. The plans list them only meanwhile, which is how a comparison tells them from the first trials.
func (g *gate) rerun(ctx context.Context, keys []event.Key) (err error) {
	wanted, repeats := map[event.Key]bool{}, 0
	for _, key := range keys {
		wanted[key], repeats = true, max(repeats, int(key.Repeat)+1)
	}
	for _, s := range g.sides() {
		planned := s.setup.Repeats
		defer func() { err = errors.Join(s.replan(func(p *plan.Plan) { p.Repeats = planned }), err) }()
		if err := s.replan(func(p *plan.Plan) { p.Repeats = max(planned, repeats) }); err != nil {
			return err
		}
	}
	opts := g.Execute
	opts.Only, opts.NoDoctor = func(key event.Key) bool { return wanted[key] }, true
	if err := g.printCost("Rerunning the flipped cases", opts.Only); err != nil {
		return err
	}
	return execute.Run(ctx, opts)
}

func (g *gate) printCost(label string, only func(event.Key) bool) error {
	var works []plan.Work
	for _, s := range g.sides() {
		dir, err := rundir.OpenIfThere(s.Dir)
		if err != nil {
			return err
		}
		// Once there is a run, its plan has the router's real slates, which the rehearsal's lacks.
		setup := s.setup
		if saved, err := plan.Load(dir); err == nil {
			setup = plan.New(setup.Plan, setup.Pool, setup.Cases)
			setup.Slates = saved.Slates
		}
		progress, err := setup.PeekProgress(dir, nil)
		if err != nil {
			return err
		}
		works = append(works, plan.Work{Setup: setup, Progress: progress, Only: only})
	}
	_, err := fmt.Fprintf(g.Cost, "%s: %s.\n", label, estimate.Total(works...))
	return err
}
