package stats

import "slices"

// Tally sums a metric over the trials of one case. The SQL macro aggregate.case_means makes them.
type Tally struct {
	CaseID string  `parquet:"case_id"`
	Total  float64 `parquet:"total"`
	N      int64   `parquet:"n"`
	// Unknown counts the trials whose value could not be told. They are in neither Total nor N.
	Unknown int64 `parquet:"n_unknown"`
}

// Mean is the mean of the case's known values, of which it must have one.
func (t Tally) Mean() float64 { return t.Total / float64(t.N) }

// Proportion is for a metric whose values are 0 or 1.
func (t Tally) Proportion() Proportion { return Proportion{Hits: int64(t.Total), Total: t.N} }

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
	}
	return all
}

// Trials is the number of known values.
func (s Sample) Trials() int64 { return s.Pooled().N }

// Hits is how many of them are 1, where each is 0 or 1.
func (s Sample) Hits() int64 { return int64(s.Pooled().Total) }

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

// Bounds is the interval for the rate of a metric that goes from 0 to 1. Unknown trials are
// often only the right ones, or only the wrong ones, so the interval allows for both.
func (s Sample) Bounds(bounder Bounder, alpha float64) Interval {
	if s.Pooled().Unknown == 0 {
		return bounder(s.Means(), alpha)
	}
	return Interval{bounder(s.meansAssuming(0), alpha).Lower, bounder(s.meansAssuming(1), alpha).Upper}
}

// MeanDifference is Rate and Bounds for a sample of paired differences, which go from -1 to 1. It needs a known one.
func (s Sample) MeanDifference(alpha float64) (float64, Interval) {
	shares := slices.Clone(s)
	for i, t := range s {
		shares[i].Total = (t.Total + float64(t.N)) / 2
	}
	return 2**shares.Rate() - 1, shares.Bounds(Gaffke, alpha).ofDifferences()
}

// meansAssuming gives every unknown trial this value.
func (s Sample) meansAssuming(value float64) []float64 {
	means := make([]float64, len(s))
	for i, t := range s {
		means[i] = (t.Total + value*float64(t.Unknown)) / float64(t.N+t.Unknown)
	}
	return means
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

// Differences is a's case means less b's, in the cases that both have.
func Differences(a, b Sample) []float64 {
	a, b = Paired(a, b)
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i].Mean() - b[i].Mean()
	}
	return differences
}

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
