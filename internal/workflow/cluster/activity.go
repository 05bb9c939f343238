package cluster

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
)

// attend does an activity's work with heartbeats, and ends it when the worker
// stops. Bad input is final from attempt number tries on; all else is retried.
func attend(ctx context.Context, tries int32, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	info, done := activity.GetInfo(ctx), make(chan struct{})
	defer close(done)
	go func() {
		for stopping := activity.GetWorkerStopChannel(ctx); ; {
			activity.RecordHeartbeat(ctx)
			select {
			case <-time.After(max(info.HeartbeatTimeout/5, 100*time.Millisecond)):
			case <-stopping:
				stopping = nil
				cancel()
			case <-done:
				return
			}
		}
	}()
	err := work(ctx)
	if err == nil {
		return nil
	}
	f := failureOf(err)
	if ctx.Err() != nil {
		f = &failure{Message: "the worker was interrupted, or ran past the sweep's deadline"}
	}
	if f.BadInput && info.Attempt >= tries {
		return f.final()
	}
	return temporal.NewApplicationError(f.Message, f.kind())
}
