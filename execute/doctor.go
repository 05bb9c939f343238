package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"toolcanary/execute/internal/agent"
	"toolcanary/execute/internal/doctor"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/util/display"
)

// Doctor tests each endpoint of the run's plan, and writes what it finds to Out. It runs no trial.
func Doctor(ctx context.Context, opts Options) error {
	out := cmp.Or(opts.Out, io.Discard)
	dir, setup, err := plan.Open(opts.Dir)
	if err != nil {
		return err
	}
	if setup, err = setup.Narrow(opts.filter()); err != nil {
		return err
	}
	subject := doctor.SubjectOf(setup)
	var errs []error
	for _, model := range setup.Models {
		if model.Baseline != "" {
			fmt.Fprintln(out, display.Line(model.Name+": a built-in baseline, which needs no server"))
			continue
		} else if model.IsAgent() {
			errs = append(errs, agent.Examine(ctx, out, dir, setup, model))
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
