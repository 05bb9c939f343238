package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// The cases of one order group meet the tools in the same orders. For a model that goes by position they are right or
// wrong together, so they count for less than so many independent cases. How much less shows in how the groups differ.

// betweenGroups is a mean of case means, with the error that the spread between order groups gives it.
type betweenGroups struct {
	mean, standardError float64
	t                   distuv.StudentsT
}

// betweenGroups takes the jackknife's standard error: it leaves out each group in turn. For groups of one size that is
// the usual error of their means, and it weighs others as the rate does. measured is false where the groups say nothing:
// all the cases are in one, or in none, or no two cases share one.
func (s Sample) betweenGroups() (b betweenGroups, measured bool) {
	var (
		groups        []Tally // of case means, by order group
		total         float64
		cases, filled int64
	)
	for _, t := range s {
		if t.N == 0 {
			continue
		}
		for len(groups) <= int(t.OrderGroup) {
			groups = append(groups, Tally{})
		}
		group := &groups[t.OrderGroup]
		if group.N == 0 {
			filled++
		}
		group.Total, group.N, total, cases = group.Total+t.Mean(), group.N+1, total+t.Mean(), cases+1
	}
	if filled < 2 || filled == cases {
		return b, false
	}
	mean, squares, freedom := total/float64(cases), 0.0, float64(filled-1)
	for _, group := range groups {
		shift := (total-group.Total)/float64(cases-group.N) - mean
		squares += shift * shift
	}
	return betweenGroups{mean, math.Sqrt(squares * freedom / float64(filled)), distuv.StudentsT{Sigma: 1, Nu: freedom}}, true
}

// widened is the hull of an interval over cases and the t interval over order groups, for values from 0 to 1.
// The t interval is taken on the scale asin √rate. On the plain scale, a run that by luck has few hits also has
// a small spread, and its upper end falls short.
func (s Sample) widened(overCases Interval, alpha float64) Interval {
	b, measured := s.betweenGroups()
	if !measured || b.mean <= 0 || b.mean >= 1 {
		return overCases
	}
	angle := math.Asin(math.Sqrt(b.mean))
	reach := b.t.Quantile(1-alpha/2) * b.standardError / math.Sin(2*angle)
	rateAt := func(angle float64) float64 { return math.Pow(math.Sin(min(max(angle, 0), math.Pi/2)), 2) }
	return Interval{min(overCases.Lower, rateAt(angle-reach)), max(overCases.Upper, rateAt(angle+reach))}
}

// POverGroups is the two-sided p-value of the t test, over order groups, that differences have a mean of 0.
// Take the larger of it and that of a test over cases. It is 0 where the groups say nothing.
func (s Sample) POverGroups() float64 {
	b, measured := s.betweenGroups()
	switch {
	case !measured:
		return 0
	case math.Abs(b.mean) < roundingError:
		return 1
	}
	return 2 * b.t.Survival(math.Abs(b.mean)/max(b.standardError, roundingError))
}
