package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolcanary/bench/internal/stub"
)

// contender sends about so many first decisions to the stub.
type contender func(ctx context.Context, requests int) (sample, error)

// contest is the stub, with toolcanary and the bodies that it sends there.
type contest struct {
	*server
	toolcanary contender
	bodies     [][]byte // one for each case
}

// startContest takes the bodies from a run of toolcanary, so that the others can be given the same requests.
func (b *bench) startContest(ctx context.Context) (*contest, error) {
	s, err := startServer(stub.Settings{Tools: manyTools, Keep: manyToolCases})
	if err != nil {
		return nil, err
	}
	c := &contest{server: s, toolcanary: func(ctx context.Context, requests int) (sample, error) {
		w := firstDecisions(b.concurrency).atLeast(requests)
		return b.execute(ctx, w, s, w.trials())
	}}
	first, err := c.toolcanary(ctx, manyToolCases)
	if err != nil {
		s.stop()
		return nil, err
	}
	c.bodies = first.Bodies
	return c, nil
}

// twoSizes is a run and one of a tenth its size. Their difference holds no start-up.
type twoSizes struct{ small, large sample }

func (c contender) twice(ctx context.Context, requests int) (runs twoSizes, err error) {
	if runs.small, err = c(ctx, requests/10); err == nil {
		runs.large, err = c(ctx, requests)
	}
	return runs, err
}

func cpuTime(s sample) time.Duration  { return s.CPU }
func wallTime(s sample) time.Duration { return s.Wall }

// rates are a contender's requests per second in each round.
type rates []float64

// add appends the further requests of the larger run over the further seconds that they took.
func (r *rates) add(runs twoSizes, clock func(sample) time.Duration) error {
	spent := clock(runs.large) - clock(runs.small)
	if spent <= 0 {
		return fmt.Errorf("%d requests took no longer than %d, so start-up hides their cost; ask for more requests", runs.large.Requests, runs.small.Requests)
	}
	*r = append(*r, float64(runs.large.Requests-runs.small.Requests)/spent.Seconds())
	return nil
}

func (r rates) median() float64 {
	sorted := slices.Sorted(slices.Values(r))
	return (sorted[(len(r)-1)/2] + sorted[len(r)/2]) / 2
}

// String lists the rounds, so that a reader sees the noise.
func (r rates) String() string {
	figures := make([]string, len(r))
	for i, rate := range r {
		figures[i] = number(rate)
	}
	return strings.Join(figures, " / ")
}

func (t twoSizes) String() string {
	return fmt.Sprintf("%s and %s requests of %.1f KB", count(t.small.Requests), count(t.large.Requests), t.large.kilobytesPerRequest())
}
