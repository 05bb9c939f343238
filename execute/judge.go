package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/util/fault"
)

// saveGradesEvery bounds the grading that a kill repeats.
const saveGradesEvery = 10 * time.Second

// JudgeOptions say which run to grade.
type JudgeOptions struct {
	Dir string
	// Flags describe a judge in place of the plan's, by flag name: url, model, api-key-env, concurrency and params.
	Flags map[string]string
	// Regrade and Sample stand for the config's regrade and judge_sample, where they are set.
	Regrade bool
	Sample  int
	// Limits and Account are as in Options. The limits hold for the judges of the config, and not for one in Flags, which has no price.
	Limits  Limits
	Account *Account
	// Log receives progress and warnings. Nil discards.
	Log io.Writer
}

// Judge has each judge grade what it has not graded yet, and returns how many judges there are.
func Judge(ctx context.Context, opts JudgeOptions) (judges int, err error) {
	g := &grading{command: &command{log: cmp.Or(opts.Log, io.Discard)}}
	if g.dir, err = rundir.Open(opts.Dir); err != nil {
		return 0, err
	}
	if g.setup, err = plan.Load(g.dir); err != nil {
		return 0, err
	}
	panel, limits := g.setup.Judges, opts.Limits.over(g.setup.Limits)
	if len(opts.Flags) > 0 {
		var overrides []config.Override
		for _, flag := range slices.Sorted(maps.Keys(opts.Flags)) {
			overrides = append(overrides, config.Override{Flag: flag, Value: opts.Flags[flag]})
		}
		model, err := config.ModelFromFlags(overrides, "judge")
		if err != nil {
			return 0, err
		}
		panel, limits = []config.Model{model}, config.Limits{}
	}
	if len(panel) == 0 {
		return 0, nil
	}
	if err := checkLimitsCanHold(limits, panel); err != nil {
		return 0, err
	}
	release, err := g.dir.Lock()
	if err != nil {
		return 0, err
	}
	defer release()
	if err := event.SealLeftovers(g.dir); err != nil {
		return 0, err
	}
	g.budget = opts.Account.open(limits)
	limited, cancel := g.budget.withDeadline(ctx)
	defer cancel()
	err = g.grade(limited, panel, opts.Regrade || g.setup.Regrade, cmp.Or(opts.Sample, g.setup.CheckedTrials()))
	if limit := cmp.Or(context.Cause(limited), g.budget.reached()); ctx.Err() == nil && limit != nil && (errors.Is(err, limit) || errors.Is(err, context.DeadlineExceeded)) {
		err = fault.Incomplete(fmt.Sprintf("grading stopped at %v", limit), limitFix)
	}
	return len(panel), err
}

// grading is one Judge in progress.
type grading struct {
	*command
	dir   *rundir.Dir
	setup *plan.Setup
	asked map[judge.Slot]bool

	mu               sync.Mutex
	unsaved          []judge.Grade
	savedAt          time.Time
	done, unreadable int
}

func (g *grading) grade(ctx context.Context, panel []config.Model, regrade bool, sampleSize int) error {
	grades, err := judge.Load(g.dir)
	if err != nil {
		return err
	}
	g.asked = make(map[judge.Slot]bool, len(grades))
	for _, grade := range grades {
		g.asked[grade.Slot()] = true
	}
	main := cmp.Or(judge.Main(g.setup.Judges, grades), panel[0].Name)
	var sample map[string]bool
	if regrade || len(panel) > 1 || panel[0].Name != main { // drawing it reads every event
		if sample, err = judge.Sample(g.dir, g.setup, sampleSize); err != nil {
			return err
		}
	}
	for _, model := range panel {
		if err := judge.CheckName(model.Name, judge.Identity(model), grades); err != nil {
			return err
		}
		if warning := judge.Kinship(model, g.setup.Models); warning != "" {
			g.say("warning: %s", warning)
		}
		passes := int32(1)
		if regrade && model.Name == main {
			passes += judge.Regrades
		}
		for pass := range passes {
			if err := g.pass(ctx, model, pass, func(id string) bool { return model.Name == main && pass == 0 || sample[id] }); err != nil {
				return err
			}
		}
		g.say("judge %q gave %d new grades, %d of them unreadable", model.Name, g.done, g.unreadable)
		g.done, g.unreadable = 0, 0
	}
	return nil
}

// pass grades the wanted trials once, and saves what it got even when it fails.
func (g *grading) pass(ctx context.Context, model config.Model, pass int32, wanted func(trialID string) bool) (err error) {
	client, err := llm.NewClient(judge.ForPass(model, pass))
	if err != nil {
		return err
	}
	defer client.Close()
	client.Meter(g.budget.spend, func(asked *llm.Conversation, reply llm.Response) { g.budget.charge(model.Price, asked, reply) })
	g.savedAt = time.Now()
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(model.Concurrency)
	pace := g.throttles.paceOf(model)
	for attempt, readErr := range judge.Attempts(g.dir, g.setup) {
		if err = readErr; err != nil || working.Err() != nil {
			break
		}
		grade := judge.Grade{TrialID: attempt.TrialID, Stamp: judge.Stamp(attempt.End()), Grader: model.Name, Identity: judge.Identity(model), Pass: pass}
		if !wanted(grade.TrialID) || g.asked[grade.Slot()] {
			continue
		}
		g.asked[grade.Slot()] = true
		if g.budget.reached() != nil || pace != nil && llm.Sleep(working, pace.Reserve().Delay()) != nil {
			break
		}
		evidence := judge.EvidenceOf(g.setup, attempt)
		workers.Go(func() (err error) {
			if grade.Success, grade.Reason, err = judge.Ask(working, client, evidence); errors.Is(err, errLimit) {
				return nil // the requests in flight are paid for, so they finish
			} else if err != nil {
				return err
			}
			return g.keep(grade)
		})
	}
	return cmp.Or(workers.Wait(), judge.Save(g.dir, g.unsavedGrades()), err, context.Cause(ctx), g.budget.reached())
}

func (g *grading) keep(grade judge.Grade) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	grade.TimeMicros = time.Now().UnixMicro()
	if g.unsaved, g.done = append(g.unsaved, grade), g.done+1; grade.Success == nil {
		g.unreadable++
	}
	if time.Since(g.savedAt) < saveGradesEvery {
		return nil
	}
	g.savedAt = time.Now()
	g.say("judge %q: %d grades so far", grade.Grader, g.done)
	return judge.Save(g.dir, g.unsavedGrades())
}

func (g *grading) unsavedGrades() (grades []judge.Grade) {
	grades, g.unsaved = g.unsaved, nil
	return grades
}
