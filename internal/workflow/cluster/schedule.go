package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// Schedule is a sweep and its times. With neither Cron nor Every it runs only when it is triggered.
type Schedule struct {
	Name, Queue string
	Sweep       Sweep
	Cron        string
	TimeZone    string
	Every       time.Duration
}

// Schedules are those of one namespace that start sweeps. No method touches another.
type Schedules struct{ Client client.Client }

// Create adds a schedule. A sweep that falls due while the last still runs is skipped.
func (s Schedules) Create(ctx context.Context, schedule Schedule) error {
	spec := client.ScheduleSpec{TimeZoneName: schedule.TimeZone}
	if schedule.Cron != "" {
		spec.CronExpressions = []string{schedule.Cron}
	}
	if schedule.Every > 0 {
		spec.Intervals = []client.ScheduleIntervalSpec{{Every: schedule.Every}}
	}
	_, err := s.Client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: schedule.Name, Spec: spec, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP,
		CatchupWindow: 6 * time.Hour, // a night that Temporal slept through is run late, but not in the next day's traffic
		Action:        &client.ScheduleWorkflowAction{ID: schedule.Name, Workflow: sweepWorkflow, Args: []any{schedule.Sweep}, TaskQueue: schedule.Queue},
	})
	if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		return fault.Input(schedule.Name, "a schedule has this name already", "Choose another, or first run: toolcanary schedule delete "+schedule.Name)
	}
	return err
}

func (s Schedules) find(ctx context.Context, name string) (client.ScheduleHandle, *client.ScheduleDescription, error) {
	handle := s.Client.ScheduleClient().GetHandle(ctx, name)
	about, err := handle.Describe(ctx)
	if _, missing := errors.AsType[*serviceerror.NotFound](err); err != nil && !missing {
		return nil, nil, err
	} else if !missing {
		if action, ok := about.Schedule.Action.(*client.ScheduleWorkflowAction); ok && action.Workflow == sweepWorkflow {
			return handle, about, nil
		}
	}
	return nil, nil, fault.Input(name, "no sweep has a schedule of this name", "See them with: toolcanary schedule list")
}

// Pause stops a schedule from starting sweeps, or lets it go on. A sweep that is running is left alone.
func (s Schedules) Pause(ctx context.Context, name string, paused bool) error {
	handle, _, err := s.find(ctx, name)
	switch {
	case err != nil:
		return err
	case paused:
		return handle.Pause(ctx, client.SchedulePauseOptions{})
	}
	return handle.Unpause(ctx, client.ScheduleUnpauseOptions{})
}

// Delete removes a schedule. A sweep that is running is left alone.
func (s Schedules) Delete(ctx context.Context, name string) error {
	handle, _, err := s.find(ctx, name)
	if err != nil {
		return err
	}
	return handle.Delete(ctx)
}

// Trigger starts a sweep now, unless one is running, and returns the id of the workflow.
func (s Schedules) Trigger(ctx context.Context, name string) (id string, started bool, err error) {
	handle, before, err := s.find(ctx, name)
	if err == nil {
		err = handle.Trigger(ctx, client.ScheduleTriggerOptions{})
	}
	for err == nil {
		var now *client.ScheduleDescription
		if now, err = handle.Describe(ctx); err != nil {
			break
		}
		started = now.Info.NumActions > before.Info.NumActions
		if id = latest(now); id != "" && (started || now.Info.NumActionsSkippedOverlap > before.Info.NumActionsSkippedOverlap) {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return id, started, err
}

func latest(about *client.ScheduleDescription) string {
	for _, action := range slices.Backward(about.Info.RecentActions) {
		if action.StartWorkflowResult != nil {
			return action.StartWorkflowResult.WorkflowID
		}
	}
	return ""
}

// Wait returns the outcome of a sweep when it has ended.
func (s Schedules) Wait(ctx context.Context, id string) (outcome Outcome, err error) {
	err = s.Client.GetWorkflow(ctx, id, "").Get(ctx, &outcome)
	if _, failed := errors.AsType[*temporal.WorkflowExecutionError](err); failed {
		err = failureOf(err).fault()
	}
	return outcome, err
}

// List writes a line for each schedule.
func (s Schedules) List(ctx context.Context, out io.Writer) error {
	entries, err := s.Client.ScheduleClient().List(ctx, client.ScheduleListOptions{})
	if err != nil {
		return err
	}
	var lines []string
	for entries.HasNext() {
		entry, err := entries.Next()
		if err != nil {
			return err
		}
		if entry.WorkflowType.Name != sweepWorkflow {
			continue
		}
		line, err := s.describe(ctx, entry.ID)
		if err == nil {
			lines = append(lines, line)
		} else if fault.ExitStatus(err) != fault.StatusBadInput { // the listing lags behind a deletion
			return err
		}
	}
	slices.Sort(lines)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "name\tnext\tlast sweep\toutcome\n", strings.Join(lines, ""))
	return table.Flush()
}

func (s Schedules) describe(ctx context.Context, name string) (string, error) {
	_, about, err := s.find(ctx, name)
	if err != nil {
		return "", err
	}
	next, last, outcome := "when triggered", latest(about), "-"
	if about.Schedule.State.Paused {
		next = "paused"
	} else if times := about.Info.NextActionTimes; len(times) > 0 {
		next = times[0].UTC().Format(time.RFC3339)
	}
	if last == "" {
		last = "-"
	} else if outcome, err = s.outcomeOf(ctx, last); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\n", display.Line(name), next, display.Line(last), outcome), nil
}

func (s Schedules) outcomeOf(ctx context.Context, id string) (string, error) {
	about, err := s.Client.DescribeWorkflow(ctx, id, "")
	if _, expired := errors.AsType[*serviceerror.NotFound](err); expired {
		return "no longer kept", nil
	} else if err != nil {
		return "", err
	}
	if status := about.RawResponse.GetWorkflowExecutionInfo().GetStatus(); status == enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return "running", nil
	} else if status != enums.WORKFLOW_EXECUTION_STATUS_COMPLETED {
		return "did not finish", nil
	}
	outcome, err := s.Wait(ctx, id)
	if outcome.Alert != "" {
		return "alert", err
	}
	return "finished", err
}
