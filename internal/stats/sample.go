package stats

import "slices"

// Tally sums a metric over the trials of one case. The SQL macro aggregate.case_means makes them.
type Tally struct {
	CaseID string  `parquet:"case_id"`
	Total  float64 `parquet:"total"`
	N      int64   `parquet:"n"`
	// Unknown counts the trials whose value could not be told. They are in neither Total nor N.
	Unknown int64 `parquet:"n_unknown"`
	// OrderGroup is the group whose orders of the tools the case had, from 1, or 0 for none.
	OrderGroup int64 `parquet:"order_group"`

	// Measured counts the trials that put a probability into Total, in place of their own value. Total is then at most
	// Error from the truth, and Hits counts the trials whose own value is 1.
	Measured int64   `parquet:"n_measured"`
	Error    float64 `parquet:"total_error"`
	Hits     int64   `parquet:"n_hits"`
}

// Mean is the mean of the case's known values, of which it must have one.
func (t Tally) Mean() float64 { return t.Total / float64(t.N) }

// Proportion is for a metric whose values are 0 or 1. It counts the trials' own, since a test of counts needs those.
func (t Tally) Proportion() Proportion {
	if t.Measured > 0 {
		return Proportion{Hits: t.Hits, Total: t.N}
	}
	return Proportion{Hits: int64(t.Total), Total: t.N}
}

// Sample has one tally a case, in the order that the intervals take them. A nil one has no trial.
type Sample []Tally

// NewSample puts tallies in that order.
func NewSample(tallies []Tally) Sample {
	ids := make([]string, len(tallies))
	for i, t := range tallies {
		ids[i] = t.CaseID
	}
	s := make(Sample, len(tallies))
	for place, i := range CaseOrder(ids) {
		s[place] = tallies[i]
	}
	return s
}

// Pooled adds up all the cases.
func (s Sample) Pooled() (all Tally) {
	for _, t := range s {
		all.Total, all.N, all.Unknown = all.Total+t.Total, all.N+t.N, all.Unknown+t.Unknown
		all.Measured, all.Error, all.Hits = all.Measured+t.Measured, all.Error+t.Error, all.Hits+t.Proportion().Hits
	}
	return all
}

// Trials is the number of known values.
func (s Sample) Trials() int64 { return s.Pooled().N }

// Hits is how many of them are 1, where each is 0 or 1.
func (s Sample) Hits() int64 { return s.Pooled().Proportion().Hits }

// Cases is the number of cases with a known value.
func (s Sample) Cases() (n int64) {
	for _, t := range s {
		n += min(t.N, 1)
	}
	return n
}

// Means are the means of those cases.
func (s Sample) Means() []float64 {
	means := make([]float64, 0, len(s))
	for _, t := range s {
		if t.N > 0 {
			means = append(means, t.Mean())
		}
	}
	return means
}

// Errors are the most by which each of those means may be off.
func (s Sample) Errors() (errors []float64) {
	for _, t := range s {
		if t.N > 0 {
			errors = append(errors, t.Error/float64(t.N))
		}
	}
	return errors
}

// Rate is the mean of the case means, and nil if there is none.
func (s Sample) Rate() *float64 {
	if means := s.Means(); len(means) > 0 {
		return new(Mean(means))
	}
	return nil
}

// Where keeps some of the cases.
func (s Sample) Where(keep func(Tally) bool) Sample {
	return slices.DeleteFunc(slices.Clone(s), func(t Tally) bool { return !keep(t) })
}

// Bounder gives a 1-alpha interval for the mean of xs.
type Bounder func(xs []float64, alpha float64) Interval

// Bounds is the interval for the rate of a metric that goes from 0 to 1: the bounder's over
// the cases, widened where their order groups differ by more than that allows.
func (s Sample) Bounds(bounder Bounder, alpha float64) Interval {
	return s.WhateverUnknown(func(known Sample) Interval {
		if known.Pooled().Measured > 0 { // an error, or rounding, may have taken a total out of range
			known = slices.Clone(known)
			for i, t := range known {
				known[i].Total = min(max(t.Total, 0), float64(t.N))
			}
		}
		return known.widened(bounder(known.Means(), alpha), alpha)
	})
}

// WhateverUnknown takes an interval's lower end with every unknown trial as 0, and its upper end with
// every one as 1. Unknown trials are often only the right ones, or only the wrong ones. The error of
// probabilities is likewise taken off for the one end, and added for the other.
func (s Sample) WhateverUnknown(bounds func(known Sample) Interval) Interval {
	if all := s.Pooled(); all.Unknown == 0 && all.Error == 0 {
		return bounds(s)
	}
	return Interval{bounds(s.assuming(0)).Lower, bounds(s.assuming(1)).Upper}
}

// assuming gives every unknown trial this value, which is 0 or 1, and moves each total towards it by its error.
func (s Sample) assuming(value float64) Sample {
	known := slices.Clone(s)
	for i, t := range s {
		known[i].Total, known[i].N, known[i].Unknown = t.Total+value*float64(t.Unknown)+(2*value-1)*t.Error, t.N+t.Unknown, 0
	}
	return known
}

// MeanDifference is Rate and Bounds for a sample of paired differences, which go from -1 to 1. It needs a known one.
func (s Sample) MeanDifference(alpha float64) (float64, Interval) {
	return 2**s.asShares().Rate() - 1, s.DifferenceBounds(Gaffke, alpha)
}

// DifferenceBounds is Bounds for a sample of paired differences.
func (s Sample) DifferenceBounds(bounder Bounder, alpha float64) Interval {
	return s.asShares().Bounds(bounder, alpha).ofDifferences()
}

// asShares maps differences from [-1, 1] onto [0, 1].
func (s Sample) asShares() Sample {
	shares := slices.Clone(s)
	for i, t := range s {
		shares[i].Total, shares[i].Error = (t.Total+float64(t.N))/2, t.Error/2
	}
	return shares
}

// Paired keeps the cases in which both samples have a known value, so that the two line up by index.
func Paired(a, b Sample) (Sample, Sample) { return a.sharedWith(b), b.sharedWith(a) }

func (s Sample) sharedWith(other Sample) Sample {
	known := make(map[string]bool, len(other))
	for _, t := range other {
		known[t.CaseID] = t.N > 0
	}
	return s.Where(func(t Tally) bool { return t.N > 0 && known[t.CaseID] })
}

// Less has one value for each case that both samples have: its mean in s, less its mean in other.
func (s Sample) Less(other Sample) Sample {
	differences, other := Paired(s, other)
	for i, t := range differences {
		differences[i] = Tally{CaseID: t.CaseID, Total: t.Mean() - other[i].Mean(), N: 1, OrderGroup: max(t.OrderGroup, other[i].OrderGroup),
			Measured: min(1, t.Measured+other[i].Measured), Error: t.Error/float64(t.N) + other[i].Error/float64(other[i].N)}
	}
	return differences
}

// Differences lists the values of a.Less(b).
func Differences(a, b Sample) []float64 { return a.Less(b).Means() }

// GaffkeDifference is Gaffke for the mean of paired differences, which lie in [-1, 1].
func GaffkeDifference(differences []float64, alpha float64) Interval {
	return Bounder(Gaffke).Difference(differences, alpha)
}

// Difference is the same for any bounder of values in [0, 1].
func (b Bounder) Difference(differences []float64, alpha float64) Interval {
	shares := make([]float64, len(differences))
	for i, d := range differences {
		shares[i] = (d + 1) / 2
	}
	return b(shares, alpha).ofDifferences()
}

// ofDifferences maps an interval from [0, 1], where the bounders work, back onto [-1, 1].
func (i Interval) ofDifferences() Interval { return Interval{2*i.Lower - 1, 2*i.Upper - 1} }
