package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"toolcanary/execute/internal/doctor"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// Doctor tests each endpoint of the run's plan, and writes what it finds to Out. It runs no trial.
func Doctor(ctx context.Context, opts Options) error {
	out := cmp.Or(opts.Out, io.Discard)
	dir, err := rundir.Open(opts.Dir)
	if err != nil {
		return err
	}
	setup, err := plan.Load(dir)
	if err != nil {
		return err
	}
	if setup, err = setup.Narrow(opts.filter()); err != nil {
		return err
	}
	subject := subjectOf(setup)
	var errs []error
	for _, model := range setup.Models {
		if model.Baseline != "" {
			fmt.Fprintln(out, display.Line(model.Name+": a built-in baseline, which needs no server"))
			continue
		} else if model.IsAgent() {
			errs = append(errs, examineAgent(ctx, out, dir, setup, model))
			continue
		}
		for _, subject.Model = range model.Replicas() {
			fmt.Fprintln(out, display.Line(model.Name+" at "+subject.Model.URL))
			if subject.Client, err = llm.NewClient(subject.Model); err != nil {
				errs = append(errs, err)
				continue
			}
			report := doctor.Examine(ctx, subject)
			subject.Client.Close()
			report.Write(out)
			errs = append(errs, report.Err())
		}
	}
	return errors.Join(errs...)
}

// subjectOf says what a plan will ask of any endpoint.
func subjectOf(setup *plan.Setup) doctor.Subject {
	key, mostTools, all := setup.Extent()
	c := setup.Case(key.CaseID)
	return doctor.Subject{MostTools: mostTools, AllTools: all, Largest: doctor.Request{
		Tools: setup.Offer(key).Shown, System: setup.SystemPromptOf(key), Messages: setup.Earlier(c), Prompt: c.Prompt,
		Label: fmt.Sprintf("case %q under %s", c.ID, key.Condition),
	}}
}

// check returns what makes the endpoint unusable. The first request waits here while the replicas are examined.
func (e *endpoint) check(ctx context.Context) error {
	e.checking.Do(func() {
		if e.unusable == nil && !e.sweep.opts.NoDoctor && !e.unexamined {
			e.unusable = e.examine(ctx)
		}
		for _, r := range e.replicas {
			r.client.BeforeExtraPost(e.sweep.budget.spend) // only now, since doctor's requests do not count
		}
	})
	return e.unusable
}

// examine fails for a replica that is set up wrongly. One that only fails in passing is left to the others, if any works.
func (e *endpoint) examine(ctx context.Context) error {
	e.sweep.say("checking model %q", e.model.Name)
	shared := subjectOf(e.sweep.kept)
	reports := make([]doctor.Report, len(e.replicas))
	var examining sync.WaitGroup
	for i, r := range e.replicas {
		subject := shared
		subject.Model, subject.Client = r.model, r.client
		examining.Go(func() { reports[i] = doctor.Examine(ctx, subject) })
	}
	examining.Wait()
	var passing error
	works, warned := false, map[string]bool{}
	for _, report := range reports {
		switch err := cmp.Or(ctx.Err(), report.Err()); {
		case err == nil:
			works = true
		case ctx.Err() != nil || fault.ExitStatus(err) == fault.StatusBadInput:
			return err
		default:
			passing = err
		}
		for _, warning := range report.Warnings() {
			if !warned[warning] {
				warned[warning] = true
				e.sweep.say("warning: model %q: %s", e.model.Name, warning)
			}
		}
	}
	if works {
		return nil
	}
	return passing
}
