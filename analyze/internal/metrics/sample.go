// Package metrics is the last of the counting in Go.
package metrics

import (
	"iter"
	"maps"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// Sample gathers one value a trial, by case. It is fastest when the cases come sorted, as the tables have them.
type Sample struct {
	ids     []string // sorted
	tallies []tally
	all     tally
	means   []float64 // what CaseMeans found, until the next value comes
	// unknown counts, by case, the trials whose value scoring could not tell.
	unknown map[string]int64
}

type tally struct {
	sum float64
	n   int64
}

func (t tally) mean() float64 { return t.sum / float64(t.n) }

// Add takes one trial's value, which must be from 0 to 1 for Betting.
func (s *Sample) Add(caseID string, value float64) { s.add(caseID, value, 1) }

// CountAll adds n trials, which may be none, of which some are hits.
func (s *Sample) CountAll(caseID string, hits, n int64) {
	if n > 0 {
		s.add(caseID, float64(hits), n)
	}
}

func (s *Sample) add(caseID string, sum float64, n int64) {
	i := len(s.ids) - 1
	if i < 0 || s.ids[i] != caseID {
		i = s.place(caseID)
	}
	s.tallies[i] = tally{s.tallies[i].sum + sum, s.tallies[i].n + n}
	s.all, s.means = tally{s.all.sum + sum, s.all.n + n}, nil
}

// place finds a case, or makes room for it.
func (s *Sample) place(caseID string) int {
	i, known := len(s.ids), false
	if i > 0 && caseID < s.ids[i-1] {
		i, known = slices.BinarySearch(s.ids, caseID)
	}
	if !known {
		s.ids, s.tallies = slices.Insert(s.ids, i, caseID), slices.Insert(s.tallies, i, tally{})
	}
	return i
}

// Count adds a trial that either is a hit or is not.
func (s *Sample) Count(caseID string, hit bool) { s.Add(caseID, rowset.Indicator(hit)) }

// CountUnknown adds a trial whose value could be anything from 0 to 1. It is in no count and not in the rate.
// Such trials are often only the right ones, or only the wrong ones, so the intervals allow for both.
func (s *Sample) CountUnknown(caseID string) {
	if s.unknown == nil {
		s.unknown = map[string]int64{}
	}
	s.unknown[caseID]++
}

// assuming is the sample in which each unknown trial has this value.
func (s *Sample) assuming(value float64) *Sample {
	whole := &Sample{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(s.ids), maps.Keys(s.unknown))))) {
		if i, known := slices.BinarySearch(s.ids, id); known {
			whole.add(id, s.tallies[i].sum, s.tallies[i].n)
		}
		whole.add(id, value*float64(s.unknown[id]), s.unknown[id])
	}
	return whole
}

// Mean is the mean of one case, if it has a trial.
func (s *Sample) Mean(caseID string) (mean float64, has bool) {
	i, has := slices.BinarySearch(s.ids, caseID)
	if !has {
		return 0, false
	}
	return s.tallies[i].mean(), true
}

// Means yields each case with its mean. A nil sample has none.
func (s *Sample) Means() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for i := 0; s != nil && i < len(s.ids); i++ {
			if !yield(s.ids[i], s.tallies[i].mean()) {
				return
			}
		}
	}
}

// Cases is the number of cases with a trial.
func (s *Sample) Cases() int64 { return int64(len(s.ids)) }

// Trials is the number of values.
func (s *Sample) Trials() int64 { return s.all.n }

// Hits is the number of trials that Count was told are hits.
func (s *Sample) Hits() int64 { return int64(s.all.sum) }

// CaseMeans are in the order that the intervals take them.
func (s *Sample) CaseMeans() []float64 {
	if s.means == nil {
		s.means = make([]float64, len(s.ids))
		for place, i := range stats.CaseOrder(s.ids) {
			s.means[place] = s.tallies[i].mean()
		}
	}
	return s.means
}

// Less is by how much the means exceed those of other, in the cases that both have, in that order too.
func (s *Sample) Less(other *Sample) []float64 {
	var differences Sample
	for id, mine := range s.Means() {
		if theirs, shared := other.Mean(id); shared {
			differences.Add(id, mine-theirs)
		}
	}
	return differences.CaseMeans()
}

// Rate is the mean of the case means. Like the intervals, it is nil for an empty sample.
func (s *Sample) Rate() *float64 {
	if len(s.ids) == 0 {
		return nil
	}
	return new(stats.Mean(s.CaseMeans()))
}

// Betting is the 95% betting interval.
func (s *Sample) Betting() (lower, upper *float64) { return s.Within(stats.Betting) }

// Within is the 95% interval of a Bounder.
func (s *Sample) Within(bounder stats.Bounder) (lower, upper *float64) {
	if len(s.ids) == 0 {
		return nil, nil
	}
	if s.unknown != nil {
		return new(bounder(s.assuming(0).CaseMeans(), estimate.Alpha).Lower), new(bounder(s.assuming(1).CaseMeans(), estimate.Alpha).Upper)
	}
	bounds := bounder(s.CaseMeans(), estimate.Alpha)
	return &bounds.Lower, &bounds.Upper
}

// Bootstrap is the 95% bootstrap interval over cases.
func (s *Sample) Bootstrap() (lower, upper *float64) {
	return s.Within(func(means []float64, alpha float64) stats.Interval {
		return stats.Bootstrap(means, alpha, estimate.Seed)
	})
}

// Interval is the two together.
func (s *Sample) Interval() (both table.Interval) {
	both.Lower, both.Upper = s.Betting()
	both.BootstrapLower, both.BootstrapUpper = s.Bootstrap()
	return both
}
