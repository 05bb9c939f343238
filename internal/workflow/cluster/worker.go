package cluster

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"toolcanary/internal/util/display"
)

// stopWithin is the time that a stopping worker has to save its finished trials and hand back its chunk.
const stopWithin = 25 * time.Second

// Worker says what work a process takes.
type Worker struct {
	// Queue is the control worker's task queue, after which the others are named.
	Queue string
	// Models are those whose chunks it runs, one chunk of each at a time.
	Models []string
	// URL is where it finds its one model, in place of the plan's address.
	URL      string
	NoDoctor bool
	// Control, if it is not nil, makes it run the workflows, the baselines and every stage but execute.
	Control *Control
	// Metrics is the address to serve them on, or "".
	Metrics string
	Log     io.Writer
}

// Serve takes work until ctx ends.
func (w Worker) Serve(ctx context.Context, c client.Client) error {
	counts := newMetrics()
	if w.Metrics != "" {
		url, stop, err := counts.serve(w.Metrics)
		if err != nil {
			return err
		}
		defer stop()
		fmt.Fprintln(w.Log, "worker: metrics at", url)
	}
	fatal := make(chan error, len(w.Models)+2)
	options := worker.Options{WorkerStopTimeout: stopWithin, DeadlockDetectionTimeout: 10 * time.Second, OnFatalError: func(err error) { fatal <- err }}
	pollers := map[string]worker.Worker{}
	runChunks := func(s share, url string) {
		one, queue := options, queueOf(w.Queue, s)
		// A chunk fills its server by itself. One taken early would wait here while another node stood idle.
		one.MaxConcurrentActivityExecutionSize, one.MaxConcurrentActivityTaskPollers, one.DisableWorkflowWorker = 1, 1, true
		pollers[queue] = worker.New(c, queue, one)
		r := &runner{url: url, noDoctor: w.NoDoctor, metrics: counts, log: w.Log}
		pollers[queue].RegisterActivityWithOptions(r.run, activity.RegisterOptions{Name: chunkActivity})
	}
	for _, model := range w.Models {
		counts.expect(model)
		runChunks(share{Model: model}, w.URL)
	}
	if w.Control != nil {
		runChunks(share{Baseline: true}, "")
		pollers[w.Queue] = worker.New(c, w.Queue, options)
		register(pollers[w.Queue], w.Control)
	}
	var stopping sync.WaitGroup
	defer stopping.Wait()
	for queue, poller := range pollers {
		if err := poller.Start(); err != nil {
			return err
		}
		defer stopping.Go(poller.Stop)
		fmt.Fprintln(w.Log, display.Line("worker: taking work from the queue "+queue))
	}
	select {
	case err := <-fatal:
		return err
	case <-ctx.Done():
		return nil
	}
}
