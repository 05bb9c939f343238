package cluster

import (
	"context"
	"errors"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"toolcanary/internal/util/fault"
)

// Control is the steps of a night around its trials. They need DuckDB, so the full program hands them in. Each may be repeated.
type Control struct {
	// Begin generates a new run under sweep.Runs, or takes up an interrupted one.
	Begin func(ctx context.Context, sweep Sweep) (run string, err error)
	// Finish runs the stages after execute, and compares the finished cases. An alert is an error
	// with the status fault.StatusFailed. If trials are left, the error is ErrTrialsLeft too.
	Finish func(ctx context.Context, sweep Sweep, run string) error
	// GiveUp reports that the sweep did not finish. run is "" if it never began.
	GiveUp func(ctx context.Context, sweep Sweep, run string, cause error) error
}

// ErrTrialsLeft marks the error of a Control's Finish that did what it could for a night with unfinished trials.
var ErrTrialsLeft = errors.New("the night was compared as far as it had come")

// finishTries allows for a worker that was taken for dead, and adds its events between two stages.
const finishTries = 3

func register(r worker.Registry, control *Control) {
	r.RegisterWorkflowWithOptions(runSweep, workflow.RegisterOptions{Name: sweepWorkflow})
	r.RegisterWorkflowWithOptions(runModel, workflow.RegisterOptions{Name: modelWorkflow})
	r.RegisterActivityWithOptions(control.begin, activity.RegisterOptions{Name: beginActivity})
	r.RegisterActivityWithOptions(control.finish, activity.RegisterOptions{Name: finishActivity})
	r.RegisterActivityWithOptions(control.giveUp, activity.RegisterOptions{Name: giveUpActivity})
}

func (c *Control) begin(ctx context.Context, sweep Sweep) (night, error) {
	n := night{Sweep: sweep}
	err := attend(ctx, 1, func(ctx context.Context) (err error) {
		if n.Run, err = c.Begin(ctx, sweep); err == nil {
			n.Shares, err = divide(n.Run, sweep.ChunkTrials)
		}
		return err
	})
	return n, err
}

func (c *Control) finish(ctx context.Context, n night) (Outcome, error) {
	outcome := Outcome{Run: n.Run}
	err := attend(ctx, finishTries, func(ctx context.Context) error {
		err := c.Finish(ctx, n.Sweep, n.Run)
		trialsLeft := errors.Is(err, ErrTrialsLeft)
		switch {
		case trialsLeft && n.Unfinished == nil: // every chunk finished, so its events may yet arrive
			return fault.Incomplete(err.Error(), "")
		case fault.ExitStatus(err) == fault.StatusFailed:
			outcome.Alert = shorten(err.Error())
		case !trialsLeft:
			return err
		}
		return nil
	})
	return outcome, err
}

func (c *Control) giveUp(ctx context.Context, n night) error {
	return attend(ctx, 1, func(ctx context.Context) error { return c.GiveUp(ctx, n.Sweep, n.Run, n.Unfinished.fault()) })
}
