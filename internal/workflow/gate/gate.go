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
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/cost"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/runplan"
)

// Options say what changed, and what fails.
type Options struct {
	// Dir gets a folder for each gate, which holds the runs base and new.
	Dir string
	// Base and New say what to generate before and after the change. Their Dir and writers are not used.
	Base, New generate.Options
	// Execute gives the limits, the cache and whether to skip doctor. With DryRun only the cost is printed.
	Execute execute.Options
	// Margin replaces the config's, if it is not 0.
	Margin float64
	// Flips is that of analyze.CompareOptions.
	Flips  *int
	Strict bool
	// AllowWeaker accepts a change that makes its own cases or policy easier to pass.
	AllowWeaker bool
	// NoBaseAccuracy is the MinAccuracy of the test that stands in for a gate whose base has no config yet.
	NoBaseAccuracy *float64
	Outputs        analyze.Outputs
	// Cost receives the estimates, and Log the progress.
	Cost, Log io.Writer
}

type gate struct {
	Options
	base, next *side
	// comparing holds what the gate has learnt from the two configs for the comparison.
	comparing analyze.CompareOptions
	// judge is the new side's first, or nil. It serves both sides, so that a change of judges is no change in the figures.
	judge *config.Model
	// name is the hash of what the models are sent.
	name string
}

// Run returns nil if the change passes. The same options resume an unfinished gate, and ask the models again after a finished one.
func Run(ctx context.Context, opts Options) error {
	if checkout := opts.baseWithoutConfig(); checkout != "" {
		return opts.testAlone(ctx, checkout)
	}
	if err := opts.Outputs.Check(); err != nil {
		return err
	}
	g, err := prepare(ctx, opts)
	if err != nil {
		return err
	}
	for {
		if again, err := g.runInFolder(ctx); !again {
			return err
		}
	}
}

// Check refuses what Run and Compare would before any trial. It asks no model, and writes nothing under opts.Dir.
func Check(ctx context.Context, opts Options) error {
	_, err := prepare(ctx, opts)
	return err
}

// Compare is a gate for a caller who gives the verdict. It finishes the runs base and new in opts.Dir itself.
func Compare(ctx context.Context, opts Options) (*analyze.Comparison, error) {
	g, err := prepare(ctx, opts)
	if err != nil {
		return nil, err
	}
	g.base.Dir, g.next.Dir = rundir.Join(g.Dir, g.base.name), rundir.Join(g.Dir, g.next.name)
	comparison, err := g.runTrials(ctx)
	if err == nil && fault.ExitStatus(comparison.Err()) == fault.StatusIncomplete {
		err = comparison.Err()
	}
	return comparison, err
}

func prepare(ctx context.Context, opts Options) (*gate, error) {
	g := &gate{Options: opts}
	g.comparing = analyze.CompareOptions{Margin: opts.Margin, Flips: opts.Flips, Reruns: true, Strict: opts.Strict, AllowWeaker: opts.AllowWeaker}
	g.Execute.Log, g.Execute.Account = g.Log, cmp.Or(g.Execute.Account, new(execute.Account))
	if err := g.chooseSides(); err != nil {
		return nil, err
	}
	return g, g.rehearse(ctx)
}

// runInFolder runs the gate in its first folder that has no verdict. If that turns out to hold
// every reply already, the verdict would be an old one: it closes the folder and returns again.
func (g *gate) runInFolder(ctx context.Context) (again bool, err error) {
	place, err := g.openFolder()
	if err != nil {
		return false, err
	}
	if err := g.printCost("Cost", nil); err != nil {
		return false, err
	}
	fmt.Fprintf(g.Cost, "Each flipped case then adds %d or more trials for each seed that it flipped on%s.\n", 2*g.next.Setup.Gate.FewestReruns(),
		display.When(config.AnyMeasured(g.next.Setup.Models), ", unless its probabilities rest on no sampled text"))
	if g.Execute.DryRun {
		return false, nil
	}
	before, err := g.recordedFiles()
	if err != nil {
		return false, err
	}
	comparison, unfinished := g.runTrials(ctx)
	if comparison == nil {
		return false, unfinished
	}
	if unfinished == nil && fault.ExitStatus(comparison.Err()) != fault.StatusIncomplete {
		after, err := g.recordedFiles()
		if err != nil {
			return false, err
		}
		verdict := func(w io.Writer) error { return comparison.Write(analyze.Outputs{Format: "json", Out: w}) }
		if err := place.Commit(verdictFile, verdict); err != nil {
			return false, err
		}
		if len(before) > 0 && slices.Equal(before, after) {
			fmt.Fprintln(g.Log, "gate: those runs were already finished, so the models are asked again")
			return true, nil
		}
	}
	return false, cmp.Or(comparison.Write(g.Outputs), unfinished, comparison.Err())
}

// runTrials runs what is left of the cases, and then of the reruns. Like compare, it may return both a comparison and an error.
func (g *gate) runTrials(ctx context.Context) (*analyze.Comparison, error) {
	if err := g.generate(ctx); err != nil {
		return nil, err
	}
	g.Execute.Dir, g.Execute.Beside = g.next.Dir, []string{g.base.Dir}
	comparison, unfinished := g.compare(ctx, g.execute(ctx, g.Execute))
	if unfinished == nil && fault.ExitStatus(comparison.Err()) == fault.StatusIncomplete {
		return g.compare(ctx, g.rerun(ctx, slices.Concat(comparison.Reruns())))
	}
	return comparison, unfinished
}

// compare follows an execute that returned executed. If that left trials unfinished, it returns both a comparison and the error.
func (g *gate) compare(ctx context.Context, executed error) (*analyze.Comparison, error) {
	if !runplan.CanScore(ctx, executed) {
		return nil, executed
	}
	for _, s := range g.sides() {
		if err := ingest.Run(ctx, ingest.Options{Dir: s.Dir}); err != nil {
			return nil, errors.Join(err, executed)
		}
	}
	g.comparing.Base, g.comparing.Dir, g.comparing.Unfinished = g.base.Dir, g.next.Dir, executed != nil
	comparison, err := analyze.Compare(g.comparing)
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
		planned := s.Setup.Repeats
		defer func() { err = errors.Join(s.Replan(func(p *plan.Plan) { p.Repeats = planned }), err) }()
		if err := s.Replan(func(p *plan.Plan) { p.Repeats = max(planned, repeats) }); err != nil {
			return err
		}
	}
	opts := g.Execute
	opts.Only, opts.NoDoctor = func(key event.Key) bool { return wanted[key] }, true
	if err := g.printCost("Rerunning the flipped cases", opts.Only); err != nil {
		return err
	}
	return g.execute(ctx, opts)
}

// execute runs trials, and has the judge read the replies that the rule cannot. It grades them only if task success blocks.
func (g *gate) execute(ctx context.Context, opts execute.Options) error {
	if err := execute.Run(ctx, opts); err != nil || g.judge == nil {
		return err
	}
	judging := execute.JudgeOptions{Limits: opts.Limits, Account: opts.Account, Log: g.Log}
	if !g.next.Setup.Gate.BlocksOn(metric.TaskSuccess) {
		judging.Reader = g.judge
	}
	for _, pair := range [][2]*side{{g.base, g.next}, {g.next, g.base}} {
		own, errOwn := rundir.Open(pair[0].Dir)
		other, errOther := rundir.Open(pair[1].Dir)
		if err := cmp.Or(errOwn, errOther); err != nil {
			return err
		}
		if err := judge.ShareKinds(other, own); err != nil {
			return err
		}
		judging.Dir = pair[0].Dir
		if _, err := execute.Judge(ctx, judging); err != nil {
			return err
		}
	}
	return nil
}

func (g *gate) printCost(label string, only func(event.Key) bool) error {
	var works []plan.Work
	for _, s := range g.sides() {
		work, err := s.Work(only)
		if err != nil {
			return err
		}
		works = append(works, work)
	}
	_, err := fmt.Fprintf(g.Cost, "%s: %s.\n", label, cost.Total(works...))
	return err
}
