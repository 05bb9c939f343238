package main

import (
	"context"
	"fmt"
)

// cpu compares the requests that each harness makes in a CPU-second.
func (b *bench) cpu(ctx context.Context) ([]row, error) {
	c, err := b.startContest(ctx)
	if err != nil {
		return nil, err
	}
	defer c.stop()
	peers, err := b.peers(ctx, c)
	if err != nil {
		return nil, err
	}

	var ours rates
	var runs twoSizes
	for range b.rounds {
		if runs, err = c.toolcanary.twice(ctx, b.requests); err != nil {
			return nil, err
		}
		if err := ours.add(runs, cpuTime); err != nil {
			return nil, err
		}
	}
	result := row{measure: "Requests per CPU-second", ours: number(ours.median())}
	result.note = fmt.Sprintf("%d tools, %d in flight. toolcanary: %s, %s per CPU-second by round.", manyTools, b.concurrency, runs, ours)

	var fastest float64
	for _, p := range peers {
		var theirs rates
		if runs, err = p.send.twice(ctx, b.peerRequests); err != nil {
			return nil, err
		}
		if err := theirs.add(runs, cpuTime); err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		result.note += fmt.Sprintf(" %s: %s, %s per CPU-second.", p.name, runs, number(theirs.median()))
		if theirs.median() > fastest {
			fastest = theirs.median()
			result.beside = fmt.Sprintf("%s (%s, the faster peer)", number(fastest), p.name)
		}
	}
	result.ratio = ours.median() / fastest
	return []row{result}, nil
}
