package main

import (
	"strings"
	"testing"
	"time"
)

func TestScoredBy(t *testing.T) {
	for log, want := range map[string]int{
		"ingest: 101 trials, 7 calls\n":                               101,
		"ingest: 101 trials, 7 calls; scored 1 new of 101 attempts\n": 1,
	} {
		if got, err := scoredBy(log, 101); got != want || err != nil {
			t.Errorf("%q: got %d, %v", log, got, err)
		}
	}
	for _, log := range []string{"ingest: up to date\n", "ingest: 100 trials, 7 calls\n"} {
		if _, err := scoredBy(log, 101); err == nil {
			t.Errorf("%q gave a figure", log)
		}
	}
}

func TestScaleAddsTimesAndTakesTheHighestPeak(t *testing.T) {
	of := func(trials, scored int, each time.Duration) pass {
		return pass{trials: trials, scored: scored, stages: []usage{{Wall: each, PeakBytes: 9e8}, {Wall: each, PeakBytes: 1e9}, {Wall: each, PeakBytes: 8e8}}}
	}
	got := markdown(scaleRows(of(100, 100, 2*time.Second), of(1000, 1000, 22*time.Second), of(1010, 1010, 11*time.Second)), "")
	for _, want := range []string{
		"| 66.0 s | 60 s (the limit) | 1.10× | at most 1× | **missed** |", "| 1,000 MB | 2,000 MB (the limit) | 0.500× | at most 1× | met |",
		"| 11.0× | at most 12× | met |", "| 1,010 | 10 (those added) | 101× | at most 1× | **missed** |", "took 0.500× the time",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}
