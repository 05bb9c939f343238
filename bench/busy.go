package main

import (
	"context"
	"fmt"
	"time"

	"toolcanary/bench/internal/stub"
)

const (
	busySlots    = 256
	busyDelay    = 200 * time.Millisecond
	longestTrial = 4 // turns; the shortest has 2
)

// busy measures how much of a slow server's time toolcanary fills.
func (b *bench) busy(ctx context.Context) ([]row, error) {
	s, err := startServer(stub.Settings{Tools: manyTools, Delay: busyDelay})
	if err != nil {
		return nil, err
	}
	defer s.stop()
	w := firstDecisions(busySlots).atLeast(b.busyTrials)
	w.maxTurns = longestTrial
	requests := 0
	for i := range w.cases {
		calls := 1 + i%(longestTrial-1)
		w.cases[i].Prompt += " " + stub.AskForCalls(calls)
		requests += (calls + 1) * w.repeats
	}
	seen, err := b.execute(ctx, w, s, requests)
	if err != nil {
		return nil, err
	}
	if seen.MostInFlight > busySlots {
		return nil, fmt.Errorf("toolcanary had %d requests in flight, and was allowed %d", seen.MostInFlight, busySlots)
	}

	load := slotLoad{requests: requests, longestTrial: longestTrial, slots: busySlots, each: busyDelay}
	ours, ideal := load.busyShare(seen.Wall), load.busyShare(load.leastWall())
	return []row{{
		measure: "Server busy", ours: fmt.Sprintf("%.1f%%", 100*ours), beside: fmt.Sprintf("%.1f%% (the ideal)", 100*ideal),
		ratio: ours / ideal, target: atLeast(0.95),
		note: fmt.Sprintf("%s trials of 2 to %d turns: %s requests of %.1f KB and %s each, at most %d in flight, in %.1f s against the ideal %.1f s.",
			count(w.trials()), longestTrial, count(requests), seen.kilobytesPerRequest(), busyDelay, seen.MostInFlight, seen.Wall.Seconds(), load.leastWall().Seconds()),
	}}, nil
}

// slotLoad is work for a server that holds each request in one of its slots for the same time.
type slotLoad struct {
	requests, longestTrial, slots int
	each                          time.Duration
}

// busyShare counts the nominal time of a request, so that a late timer in the server cannot raise it.
func (l slotLoad) busyShare(wall time.Duration) float64 {
	return float64(l.requests) * l.each.Seconds() / (float64(l.slots) * wall.Seconds())
}

// leastWall is what a scheduler that knew each trial's length would need. A trial's turns cannot overlap.
func (l slotLoad) leastWall() time.Duration {
	return time.Duration(max(ceilDiv(l.requests, l.slots), l.longestTrial)) * l.each
}
