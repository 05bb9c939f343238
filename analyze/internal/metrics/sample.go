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

// Sample gathers one value a trial, by case.
type Sample map[string]tally

type tally struct {
	sum float64
	n   int64
}

func (t tally) mean() float64 { return t.sum / float64(t.n) }

// Add takes one trial's value, which must be from 0 to 1 for Betting.
func (s Sample) Add(caseID string, value float64) {
	s[caseID] = tally{s[caseID].sum + value, s[caseID].n + 1}
}

// Count adds a trial that either is a hit or is not.
func (s Sample) Count(caseID string, hit bool) {
	if hit {
		s.Add(caseID, 1)
	} else {
		s.Add(caseID, 0)
	}
}

// Mean is the mean of one case, if it has a trial.
func (s Sample) Mean(caseID string) (mean float64, has bool) {
	t, has := s[caseID]
	return t.mean(), has
}

// Cases is the number of cases with a trial.
func (s Sample) Cases() int64 { return int64(len(s)) }

// Trials is the number of values.
func (s Sample) Trials() (n int64) {
	for _, t := range s {
		n += t.n
	}
	return n
}

// Hits is the number of trials that count was told are hits.
func (s Sample) Hits() (n int64) {
	for _, t := range s {
		n += int64(t.sum)
	}
	return n
}

// CaseMeans are in the order that the intervals take them.
func (s Sample) CaseMeans() []float64 {
	means := make(map[string]float64, len(s))
	for id, t := range s {
		means[id] = t.mean()
	}
	return stats.InCaseOrder(means)
}

// Rate is the mean of the case means. Like the intervals, it is nil for an empty sample.
func (s Sample) Rate() *float64 {
	if len(s) == 0 {
		return nil
	}
	return new(stats.Mean(s.CaseMeans()))
}

// Betting is the 95% betting interval.
func (s Sample) Betting() (lower, upper *float64) { return s.Within(stats.Betting) }

// Within is the 95% interval of a Bounder.
func (s Sample) Within(bounder Bounder) (lower, upper *float64) {
	if len(s) == 0 {
		return nil, nil
	}
	bounds := bounder(s.CaseMeans(), alpha)
	return &bounds.Lower, &bounds.Upper
}

// Bootstrap is the 95% bootstrap interval over cases.
func (s Sample) Bootstrap() (lower, upper *float64) {
	if len(s) == 0 {
		return nil, nil
	}
	bounds := stats.Bootstrap(s.CaseMeans(), alpha, seed)
	return &bounds.Lower, &bounds.Upper
}

// Interval is the two together.
func (s Sample) Interval() (both table.Interval) {
	both.Lower, both.Upper = s.Betting()
	both.BootstrapLower, both.BootstrapUpper = s.Bootstrap()
	return both
}

// Share is part ÷ whole, and nil for 0 ÷ 0.
func Share(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
