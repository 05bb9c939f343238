package endpoint

import (
	"cmp"
	"context"
	"sync"

	"toolcanary/execute/internal/doctor"
	"toolcanary/internal/util/fault"
)

// check returns what makes the endpoint unusable. The first request waits here while the replicas are examined.
func (e *Endpoint) check(ctx context.Context) error {
	e.checking.Do(func() {
		if e.unusable == nil && e.checkFor != nil {
			e.unusable = e.examine(ctx)
		}
		for _, r := range e.replicas {
			r.client.Meter(e.Budget.Spend, nil) // only now, since doctor's requests do not count
		}
	})
	return e.unusable
}

// examine fails for a replica that is set up wrongly. One with a temporary fault is left to the others, if any works.
func (e *Endpoint) examine(ctx context.Context) error {
	e.Log.Say("checking model %q", e.Model.Name)
	asked := doctor.SubjectOf(e.checkFor)
	reports := make([]doctor.Report, len(e.replicas))
	var examining sync.WaitGroup
	for i, r := range e.replicas {
		subject := asked
		subject.Model, subject.Client = r.model, r.client
		examining.Go(func() { reports[i] = doctor.Examine(ctx, subject) })
	}
	examining.Wait()
	var temporary error
	works, warned := false, map[string]bool{}
	for _, report := range reports {
		switch err := cmp.Or(ctx.Err(), report.Err()); {
		case err == nil:
			works = true
		case ctx.Err() != nil || fault.ExitStatus(err) == fault.StatusBadInput:
			return err
		default:
			temporary = err
		}
		for _, warning := range report.Warnings() {
			if !warned[warning] {
				warned[warning] = true
				e.Log.Say("warning: model %q: %s", e.Model.Name, warning)
			}
		}
	}
	if works {
		return nil
	}
	return temporary
}
