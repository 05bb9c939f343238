// Package estimate turns a sample of case means into the rate, intervals and warnings of a result's row.
package estimate

import (
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

const (
	// Alpha is the chance of error that every interval and test allows.
	Alpha = 0.05
	// Seed starts all resampling, so that equal data get equal intervals whatever the model is called.
	Seed = 1
)

// Bootstrap is the 95% percentile interval over cases alone, and nil for a sample with no rate. Its values may have any range.
func Bootstrap(s stats.Sample) (lower, upper *float64) {
	if s.Cases() == 0 {
		return nil, nil
	}
	bounds := s.WhateverUnknown(func(known stats.Sample) stats.Interval { return stats.Bootstrap(known.Means(), Alpha, Seed) })
	return &bounds.Lower, &bounds.Upper
}

// Within is a bounder's 95% interval, widened to allow for the order groups, and nil for a sample with no rate.
func Within(s stats.Sample, bounder stats.Bounder) (lower, upper *float64) {
	if s.Cases() == 0 {
		return nil, nil
	}
	bounds := s.Bounds(bounder, Alpha)
	return &bounds.Lower, &bounds.Upper
}

// Interval is Gaffke's interval and the bootstrap's together.
func Interval(s stats.Sample) (both table.Interval) {
	both.Lower, both.Upper = Within(s, stats.Gaffke)
	both.BootstrapLower, both.BootstrapUpper = Bootstrap(s)
	return both
}

// CaseRate is a sample's counts and rate, with both intervals.
func CaseRate(s stats.Sample) table.CaseRate {
	return table.CaseRate{NTrials: s.Trials(), NCases: s.Cases(), Rate: s.Rate(), Interval: Interval(s)}
}

// Measure says what a sample's rate is made from.
func Measure(s stats.Sample) string {
	if s.Pooled().Measured > 0 {
		return table.ByProbabilities
	}
	return table.BySamples
}

// Share is part ÷ whole, and nil for 0 ÷ 0.
func Share(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
