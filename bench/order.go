package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"time"
)

// order compares toolcanary's wall time on llama-server with that of its own requests sent in case order.
func (b *bench) order(ctx context.Context) (rows []row, err error) {
	runs, err := b.runOnModel(ctx)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		trials, err := run.byCase(b.modelWorkload().cases)
		if err != nil {
			return nil, err
		}
		replayed, wall, err := b.replay(ctx, run.cache, trials)
		if err != nil {
			return nil, err
		}
		log.Printf("case order, %s: %d requests, %.1f s", run.cache.name, len(replayed), wall.Seconds())
		ourComputed, ourGenerated := run.totals()
		computed, generated := replayed.totals()
		rows = append(rows, row{
			measure: "Wall time on llama-server, " + run.cache.name, ours: number(run.wall.Seconds()) + " s", beside: number(wall.Seconds()) + " s (case order)",
			ratio: wall.Seconds() / run.wall.Seconds(), target: atLeast(3),
			note: fmt.Sprintf("%d requests, %d slots. The server computed %s prompt tokens and generated %s for toolcanary, and %s and %s in case order.",
				len(replayed), b.modelSlots, count(ourComputed), count(ourGenerated), count(computed), count(generated)),
		})
	}
	return rows, nil
}

// byCase returns the bodies of each case's trial, in the order of the cases and then of the turns.
func (r recording) byCase(cases []caseConfig) ([][][]byte, error) {
	trials := make([][][]byte, len(cases))
	for _, e := range r {
		var request chatRequest
		if err := json.Unmarshal(e.body, &request); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(cases, func(c caseConfig) bool { return c.Prompt == request.first("user") })
		if i < 0 {
			return nil, fmt.Errorf("toolcanary sent a request that belongs to no case: %q", request.first("user"))
		}
		trials[i] = append(trials[i], e.body)
	}
	return trials, nil
}

// replay sends the trials to a cold server in the order given, through the same kind of proxy as toolcanary did.
func (b *bench) replay(ctx context.Context, cache hostCache, trials [][][]byte) (replayed recording, wall time.Duration, err error) {
	err = b.withLlama(ctx, cache, func(url string) (err error) {
		replayed, err = record(url, func(proxy string) error {
			defer func(started time.Time) { wall = time.Since(started) }(time.Now())
			return inTurn(ctx, len(trials), b.modelSlots, func(ctx context.Context, i int) error {
				for _, body := range trials[i] {
					if err := fetch(ctx, http.MethodPost, proxy+chatPath, body, io.Discard); err != nil {
						return err
					}
				}
				return nil
			})
		})
		return err
	})
	return replayed, wall, err
}
