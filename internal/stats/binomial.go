package stats

import (
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// LowerBound is the one-sided Clopper-Pearson bound on the chance of a win, after so many
// wins in n independent trials. It is above the truth with probability alpha at most.
func LowerBound(wins, n int, alpha float64) float64 {
	if wins == 0 {
		return 0
	}
	// The bound is a quantile of a beta distribution. Bisection keeps its accuracy in the far tails.
	const halvings = 60
	below, above := 0.0, 1.0
	for range halvings {
		if p := (below + above) / 2; mathext.RegIncBeta(float64(wins), float64(n-wins+1), p) < alpha {
			below = p
		} else {
			above = p
		}
	}
	return below
}

// UpperBound is LowerBound's counterpart.
func UpperBound(wins, n int, alpha float64) float64 { return 1 - LowerBound(n-wins, n, alpha) }

// BoundsWidth is how far apart the two bounds are at their widest, when half of n trials are won.
func BoundsWidth(n int, alpha float64) float64 {
	return UpperBound(n/2, n, alpha) - LowerBound(n/2, n, alpha)
}

// TrialsForWidth is the fewest trials that keep the two bounds within width, whatever the outcomes.
func TrialsForWidth(width, alpha float64) int {
	enough := 1
	for BoundsWidth(enough, alpha) > width {
		enough *= 2
	}
	return 1 + sort.Search(enough, func(i int) bool { return BoundsWidth(i+1, alpha) <= width })
}
