package metrics

import (
	"toolcanary/internal/stats"
	"toolcanary/internal/table"
)

const (
	alpha = 0.05
	// One seed for all resampling, so that equal data get equal intervals whatever the model is called.
	seed = 1
)

// sample gathers one value a trial, by case.
type sample map[string]tally

type tally struct {
	sum float64
	n   int64
}

func (t tally) mean() float64 { return t.sum / float64(t.n) }

func (s sample) add(caseID string, value float64) {
	s[caseID] = tally{s[caseID].sum + value, s[caseID].n + 1}
}

// count adds a trial that either is a hit or is not.
func (s sample) count(caseID string, hit bool) {
	if hit {
		s.add(caseID, 1)
	} else {
		s.add(caseID, 0)
	}
}

func (s sample) cases() int64 { return int64(len(s)) }

func (s sample) trials() (n int64) {
	for _, t := range s {
		n += t.n
	}
	return n
}

// hits is the number of trials that count was told are hits.
func (s sample) hits() (n int64) {
	for _, t := range s {
		n += int64(t.sum)
	}
	return n
}

func (s sample) caseMeans() []float64 {
	means := make(map[string]float64, len(s))
	for id, t := range s {
		means[id] = t.mean()
	}
	return stats.InCaseOrder(means)
}

// rate is the mean of the case means. Like the intervals, it is nil for an empty sample.
func (s sample) rate() *float64 {
	if len(s) == 0 {
		return nil
	}
	return new(stats.Mean(s.caseMeans()))
}

func (s sample) betting() (lower, upper *float64) {
	if len(s) == 0 {
		return nil, nil
	}
	bounds := stats.Betting(s.caseMeans(), alpha)
	return &bounds.Lower, &bounds.Upper
}

func (s sample) interval() (both table.Interval) {
	if len(s) > 0 {
		bootstrap := stats.Bootstrap(s.caseMeans(), alpha, seed)
		both.BootstrapLower, both.BootstrapUpper = &bootstrap.Lower, &bootstrap.Upper
		both.Lower, both.Upper = s.betting()
	}
	return both
}

// share is part ÷ whole, and nil for 0 ÷ 0.
func share(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
