package cluster

import (
	"context"
	"fmt"
	"io"
	"time"

	"go.temporal.io/sdk/activity"

	"toolcanary/execute"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

const (
	// Temporal lets a workflow have 2,000 activities or children pending, and warns at 10,240 events. A chunk adds about six.
	maxChunks = 1000
	maxModels = 1000
	// A node that is set up wrongly takes chunks too, so one such failure does not condemn a chunk,
	// and the node rests after it rather than use up the attempts of the whole queue.
	badInputTries    = 5
	restAfterFailure = 5 * time.Second
)

// divide says how many chunks each model of a generated run has.
func divide(run string, chunkTrials int) ([]share, error) {
	dir, err := rundir.Open(run)
	if err != nil {
		return nil, err
	}
	setup, err := plan.Load(dir)
	if err != nil {
		return nil, err
	}
	if limits := setup.Limits; limits.Requests > 0 || limits.Tokens > 0 || limits.Cost > 0 || limits.Time > 0 {
		return nil, fault.Input("the config's limits", "workers share no account, so each chunk could spend the whole limit",
			"Remove limits and bound the sweep with --deadline, or run it on one machine with toolcanary sweep.")
	}
	if len(setup.Models) > maxModels {
		return nil, fault.Input("the config's models", fmt.Sprintf("a sweep takes at most %d", maxModels), "Divide them among several schedules.")
	}
	chunks := countChunks(setup.TrialsPerModel(), chunkTrials)
	if stopping.Applies(setup) { // it takes its results in order
		chunks = 1
	}
	var shares []share
	for _, model := range setup.Models {
		shares = append(shares, share{Model: model.Name, Baseline: model.Baseline != "", Chunks: chunks})
	}
	return shares, nil
}

func countChunks(trials, chunkTrials int) int {
	return min((trials-1)/max(chunkTrials, 1)+1, maxChunks)
}

// runner runs the chunks of one task queue, one at a time.
type runner struct {
	url      string
	noDoctor bool
	metrics  *metrics
	log      io.Writer

	examined string // the last run whose endpoint passed doctor's checks
}

func (r *runner) run(ctx context.Context, c chunk) error {
	shard := plan.Shard{Index: c.Index, Count: c.Count}
	opts := execute.Options{
		Dir: c.Run, Chunk: "chunk-" + digest.Of(c.Model) + "-" + shard.Name(), Models: []string{c.Model},
		URL: r.url, NoDoctor: r.noDoctor || r.examined == c.Run, Observe: r.metrics.observe, Log: r.log,
	}
	if c.Count > 1 {
		opts.Shard = shard.String()
	}
	fmt.Fprintln(r.log, display.Line(fmt.Sprintf("worker: chunk %s of model %q in %s, attempt %d", shard, c.Model, c.Run, activity.GetInfo(ctx).Attempt)))
	return attend(ctx, badInputTries, func(ctx context.Context) error {
		ended := r.metrics.beginChunk(c.Model)
		err := execute.Run(ctx, opts)
		if ended(err); err == nil {
			r.examined = c.Run
			return nil
		}
		select {
		case <-time.After(restAfterFailure):
		case <-ctx.Done():
		}
		return err
	})
}
