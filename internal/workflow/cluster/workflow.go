package cluster

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The names that schedules and histories hold. They must not change.
const (
	sweepWorkflow  = "toolcanary.Sweep"
	modelWorkflow  = "toolcanary.Model"
	beginActivity  = "toolcanary.Begin"
	chunkActivity  = "toolcanary.Chunk"
	finishActivity = "toolcanary.Finish"
	giveUpActivity = "toolcanary.GiveUp"
)

const (
	// maxAttempts, with pauses of up to two minutes, outlasts an outage of most of an hour.
	maxAttempts = 30
	// finishWithin is what the stages after execute get, however little of the deadline is left.
	finishWithin = 12 * time.Hour
	giveUpWithin = 15 * time.Minute
)

// Sweep is what a schedule starts.
type Sweep struct {
	Config string // a path on the control worker's machine
	Runs   string
	// ChunkTrials is the size of a chunk, unless a model would then have more than maxChunks.
	ChunkTrials int
	// Deadline is how long the trials may take, waiting for workers included.
	Deadline time.Duration
	// Silence is how long a worker may go unheard before its work moves to another.
	Silence time.Duration
}

// Outcome is how a sweep that finished, or raised an alert, came out.
type Outcome struct {
	Run   string
	Alert string // "" if there was none
}

// night is a sweep that has begun.
type night struct {
	Sweep
	Run    string
	Shares []share
	// Unfinished says why trials are left.
	Unfinished *failure
}

// share is one model's trials.
type share struct {
	Model    string
	Baseline bool
	Chunks   int
}

// chunk is the Index-th of Count stretches of a model's schedule, from 1.
type chunk struct {
	Run, Model   string
	Index, Count int
}

// queueOf is the task queue of the workers that serve a model. Baselines need no server, and go to the control worker.
func queueOf(queue string, s share) string {
	if s.Baseline {
		return queue + ".baselines"
	}
	return queue + ".model." + s.Model
}

func (s Sweep) activities(ctx workflow.Context, within time.Duration) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToCloseTimeout: max(within, time.Second), HeartbeatTimeout: s.Silence,
		RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 2 * time.Minute, MaximumAttempts: maxAttempts},
	})
}

// runSweep is the workflow of one night.
func runSweep(ctx workflow.Context, sweep Sweep) (Outcome, error) {
	deadline := workflow.Now(ctx).Add(sweep.Deadline)
	n := night{Sweep: sweep}
	err := workflow.ExecuteActivity(sweep.activities(ctx, sweep.Deadline), beginActivity, sweep).Get(ctx, &n)
	var outcome Outcome
	if n.Deadline = deadline.Sub(workflow.Now(ctx)); err == nil {
		// A model that failed does not keep the others, or its own finished cases, from being compared.
		if n.Unfinished = runModels(ctx, n); ctx.Err() == nil {
			err = workflow.ExecuteActivity(sweep.activities(ctx, finishWithin), finishActivity, n).Get(ctx, &outcome)
		} else {
			err = ctx.Err()
		}
	}
	switch {
	case err == nil && n.Unfinished == nil:
		return outcome, nil
	case n.Unfinished == nil:
		n.Unfinished = failureOf(err)
	case err != nil && ctx.Err() == nil:
		n.Unfinished.Message += "\nThe comparison failed too: " + failureOf(err).Message
	}
	// A cancelled sweep did not finish either, and someone must hear of it.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if err := workflow.ExecuteActivity(sweep.activities(ctx, giveUpWithin), giveUpActivity, n).Get(ctx, nil); err != nil {
		workflow.GetLogger(ctx).Error("could not report that the sweep did not finish", "Error", err)
	}
	if outcome.Alert != "" { // as on one machine, an alert outranks unfinished trials
		return outcome, nil
	}
	return outcome, n.Unfinished.final()
}

// runModels gives each model a workflow, and so a history, of its own. One that fails does not stop the others.
// It returns why trials are left, or nil.
func runModels(ctx workflow.Context, n night) *failure {
	var children []workflow.Future
	for _, s := range n.Shares {
		child := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: workflow.GetInfo(ctx).WorkflowExecution.ID + "/" + s.Model})
		children = append(children, workflow.ExecuteChildWorkflow(child, modelWorkflow, night{Sweep: n.Sweep, Run: n.Run}, s))
	}
	var first *failure
	failed := 0
	for _, child := range children {
		if err := child.Get(ctx, nil); err != nil {
			if failed++; first == nil {
				first = failureOf(err)
			}
		}
	}
	if failed > 1 {
		first.Message = fmt.Sprintf("%d models did not finish. The first: %s", failed, first.Message)
	}
	return first
}

// runModel queues all of a model's chunks at once, and leaves it to Temporal to hand them out.
func runModel(ctx workflow.Context, n night, s share) error {
	queue := queueOf(workflow.GetInfo(ctx).TaskQueueName, s)
	chunks, cancel := workflow.WithCancel(workflow.WithTaskQueue(n.activities(ctx, n.Deadline), queue))
	defer cancel()
	var first *failure
	ended, failed := workflow.NewSelector(ctx), 0
	for index := 1; index <= s.Chunks; index++ {
		ended.AddFuture(workflow.ExecuteActivity(chunks, chunkActivity, chunk{Run: n.Run, Model: s.Model, Index: index, Count: s.Chunks}), func(result workflow.Future) {
			err := result.Get(ctx, nil)
			if err == nil {
				return
			}
			if failed++; first == nil {
				first = failureOf(err)
			}
			if first.BadInput { // the other chunks would only meet it too
				cancel()
			}
		})
	}
	for range s.Chunks {
		ended.Select(ctx)
	}
	if first == nil {
		return nil
	}
	first.Message = fmt.Sprintf("%d of the %d chunks of model %q are unfinished: %s", failed, s.Chunks, s.Model, first.Message)
	return first.final()
}
