package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// ChiSquared is the outcome of a test whose statistic follows the χ² distribution.
type ChiSquared struct {
	Statistic, P float64
	Freedom      int
}

func chiSquared(statistic float64, freedom int) ChiSquared {
	return ChiSquared{statistic, mathext.GammaIncRegComp(float64(freedom)/2, statistic/2), freedom}
}

// Proportion is some hits out of a total.
type Proportion struct{ Hits, Total int64 }

// ChiSquare is Pearson's test that all groups have one rate, with Yates's correction for two groups, as in scipy.
// It also returns the smallest expected count. With fewer than two groups, or an expected count of 0, it is undefined.
func ChiSquare(groups []Proportion) (test ChiSquared, smallest float64, defined bool) {
	var hits, total float64
	for _, g := range groups {
		hits, total = hits+float64(g.Hits), total+float64(g.Total)
	}
	if len(groups) < 2 || total == 0 {
		return test, 0, false
	}
	statistic, smallest := 0.0, math.Inf(1)
	for _, g := range groups {
		expectedHits, expectedMisses := float64(g.Total)*hits/total, float64(g.Total)*(total-hits)/total
		gap := math.Abs(float64(g.Hits) - expectedHits)
		if len(groups) == 2 {
			gap = max(gap-0.5, 0)
		}
		statistic += gap*gap/expectedHits + gap*gap/expectedMisses
		smallest = min(smallest, expectedHits, expectedMisses)
	}
	if smallest == 0 {
		return test, 0, false
	}
	return chiSquared(statistic, len(groups)-1), smallest, true
}
