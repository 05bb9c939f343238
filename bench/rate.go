package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const chatPath = "/v1/chat/completions"

// rate compares toolcanary's requests per second with those of a loop that only posts.
func (b *bench) rate(ctx context.Context) ([]row, error) {
	c, err := b.startContest(ctx)
	if err != nil {
		return nil, err
	}
	defer c.stop()
	file := filepath.Join(b.work, "bodies")
	if err := os.WriteFile(file, bytes.Join(c.bodies, []byte{0}), 0o644); err != nil {
		return nil, err
	}
	bare := contender(func(ctx context.Context, requests int) (sample, error) {
		settings := loopSettings{URL: c.url + chatPath, Bodies: file, Requests: requests, Concurrency: b.concurrency}
		return c.observe(ctx, "bare loop", program{Args: self(loopRole, settings)}, requests)
	})

	var ours, theirs, theirsPerCPU rates
	var ourRuns twoSizes
	for range b.rounds {
		if ourRuns, err = c.toolcanary.twice(ctx, b.requests); err != nil {
			return nil, err
		}
		theirRuns, err := bare.twice(ctx, b.requests)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(ours.add(ourRuns, wallTime), theirs.add(theirRuns, wallTime), theirsPerCPU.add(theirRuns, cpuTime)); err != nil {
			return nil, err
		}
	}
	return []row{{
		measure: "Requests per second", ours: number(ours.median()), beside: number(theirs.median()) + " (a bare Go loop)",
		ratio: ours.median() / theirs.median(), target: atLeast(0.4),
		note: fmt.Sprintf("%s, %d in flight. By round, toolcanary made %s and the loop %s. The loop made %s per CPU-second.",
			ourRuns, b.concurrency, ours, theirs, number(theirsPerCPU.median())),
	}}, nil
}

type loopSettings struct {
	URL                   string
	Bodies                string // a file of bodies, with a NUL between them
	Requests, Concurrency int
}

// loop posts the bodies in turn and discards the replies.
func loop(ctx context.Context, settings loopSettings) error {
	content, err := os.ReadFile(settings.Bodies)
	if err != nil {
		return err
	}
	bodies := bytes.Split(content, []byte{0})
	return inTurn(ctx, settings.Requests, settings.Concurrency, func(ctx context.Context, i int) error {
		return fetch(ctx, http.MethodPost, settings.URL, bodies[i%len(bodies)], io.Discard)
	})
}

// inTurn starts the jobs from 0 to n-1 in order, with so many running at once.
func inTurn(ctx context.Context, n, concurrency int, job func(context.Context, int) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var started atomic.Int64
	for range concurrency {
		workers.Go(func() error {
			for {
				i := int(started.Add(1)) - 1
				if i >= n {
					return nil
				}
				if err := job(ctx, i); err != nil {
					return err
				}
			}
		})
	}
	return workers.Wait()
}
