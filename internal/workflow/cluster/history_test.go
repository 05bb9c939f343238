//go:build interop

package cluster

import (
	"cmp"
	"context"
	"io"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"toolcanary/internal/workflow/cluster/clustertest"
)

// BenchmarkHistory hands out the chunks of ten million trials of one model through a real server, and runs none of the trials.
func BenchmarkHistory(b *testing.B) {
	c, err := Dial(b.Context(), Server{Address: clustertest.StartTemporal(b).Address}, io.Discard)
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()
	model := share{Model: "Qwen/Qwen3-8B", Chunks: countChunks(10_000_000, 500)}
	control, nodes := worker.New(c, "q", worker.Options{}), worker.New(c, queueOf("q", model), worker.Options{MaxConcurrentActivityExecutionSize: 4})
	registerWith(control, &Control{Finish: func(context.Context, Sweep, string) error { return nil }}, "s3://a-bucket/toolcanary/20260101T020000Z", []share{model})
	nodes.RegisterActivityWithOptions(func(context.Context, chunk) error { return nil }, activity.RegisterOptions{Name: chunkActivity})
	if err := cmp.Or(control.Start(), nodes.Start()); err != nil {
		b.Fatal(err)
	}
	defer control.Stop()
	defer nodes.Stop()
	for b.Loop() {
		run, err := c.ExecuteWorkflow(b.Context(), client.StartWorkflowOptions{ID: "night", TaskQueue: "q"}, sweepWorkflow, testSweep)
		if err == nil {
			err = run.Get(b.Context(), nil)
		}
		about, describeErr := c.DescribeWorkflow(b.Context(), "night/"+model.Model, "")
		if err := cmp.Or(err, describeErr); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(about.RawResponse.GetWorkflowExecutionInfo().GetHistoryLength()), "events")
		b.ReportMetric(float64(about.RawResponse.GetWorkflowExecutionInfo().GetHistorySizeBytes()), "history-bytes")
	}
}
