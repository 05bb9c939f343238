// Package grading asks judges whether trials succeeded, and stores their grades in the run. The main judge grades
// every trial. The other judges, and the main one's regrades, take a sample, from which analyze measures their agreement.
package grading

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"toolcanary/execute/internal/budget"
	"toolcanary/execute/internal/limiter"
	"toolcanary/execute/internal/progress"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/score/judge"
)

// saveGradesEvery bounds the grading that a kill repeats.
const saveGradesEvery = 10 * time.Second

// Job is a run to grade. The caller holds its lock.
type Job struct {
	Dir   *rundir.Dir
	Setup *plan.Setup
	Panel []config.Model
	// Regrade has the main judge grade the sample several times more.
	Regrade    bool
	SampleSize int
	Budget     *budget.Budget
	Log        *progress.Log
}

// grading is a Job in progress.
type grading struct {
	Job
	asked map[judge.Slot]bool

	mu               sync.Mutex
	unsaved          []judge.Grade
	savedAt          time.Time
	done, unreadable int
}

// Run has each judge grade what it has not graded yet.
func Run(ctx context.Context, job Job) error {
	g, panel := &grading{Job: job}, job.Panel
	grades, err := judge.Load(g.Dir)
	if err != nil {
		return err
	}
	g.asked = make(map[judge.Slot]bool, len(grades))
	for _, grade := range grades {
		g.asked[grade.Slot()] = true
	}
	main := cmp.Or(judge.Main(g.Setup.Judges, grades), panel[0].Name)
	var sample map[string]bool
	if g.Regrade || len(panel) > 1 || panel[0].Name != main { // drawing it reads every event
		if sample, err = judge.Sample(g.Dir, g.Setup, g.SampleSize); err != nil {
			return err
		}
	}
	for _, model := range panel {
		if err := judge.CheckName(model.Name, judge.Identity(model), grades); err != nil {
			return err
		}
		if warning := judge.Kinship(model, g.Setup.Models); warning != "" {
			g.Log.Say("warning: %s", warning)
		}
		pace, passes := limiter.NewPace(model.RequestsPerMinute), int32(1)
		if g.Regrade && model.Name == main {
			passes += judge.Regrades
		}
		for pass := range passes {
			if err := g.pass(ctx, model, pace, pass, func(id string) bool { return model.Name == main && pass == 0 || sample[id] }); err != nil {
				return err
			}
		}
		g.Log.Say("judge %q gave %d new grades, %d of them unreadable", model.Name, g.done, g.unreadable)
		g.done, g.unreadable = 0, 0
	}
	return nil
}

// pass grades the wanted trials once, and saves what it got even when it fails.
func (g *grading) pass(ctx context.Context, model config.Model, pace limiter.Pace, pass int32, wanted func(trialID string) bool) (err error) {
	client, err := llm.NewClient(forPass(model, pass))
	if err != nil {
		return err
	}
	defer client.Close()
	client.Meter(g.Budget.Spend, func(asked *llm.Conversation, reply llm.Response) { g.Budget.Charge(model.Price, asked, reply) })
	g.savedAt = time.Now()
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(model.Concurrency)
	for attempt, readErr := range judge.Attempts(g.Dir, g.Setup) {
		if err = readErr; err != nil || working.Err() != nil {
			break
		}
		grade := judge.Grade{TrialID: attempt.TrialID, Stamp: judge.Stamp(attempt.End()), Grader: model.Name, Identity: judge.Identity(model), Pass: pass}
		if !wanted(grade.TrialID) || g.asked[grade.Slot()] {
			continue
		}
		g.asked[grade.Slot()] = true
		if g.Budget.Reached() != nil || pace.Wait(working) != nil {
			break
		}
		evidence := judge.EvidenceOf(g.Setup, attempt)
		workers.Go(func() (err error) {
			if grade.Success, grade.Reason, err = ask(working, client, evidence); errors.Is(err, budget.ErrLimit) {
				return nil // the requests in flight are paid for, so they finish
			} else if err != nil {
				return err
			}
			return g.keep(grade)
		})
	}
	return cmp.Or(workers.Wait(), judge.Save(g.Dir, g.unsavedGrades()), err, context.Cause(ctx), g.Budget.Reached())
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
	g.Log.Say("judge %q: %d grades so far", grade.Grader, g.done)
	return judge.Save(g.Dir, g.unsavedGrades())
}

func (g *grading) unsavedGrades() (grades []judge.Grade) {
	grades, g.unsaved = g.unsaved, nil
	return grades
}
