package stats

import "sort"

// MarginAlpha is the level of the interval that a comparison holds against its margin. Each end is a one-sided 95% bound.
const MarginAlpha = 0.10

// CasesForMargin is the fewest cases that rule out a drop of more than margin, if none of them changes. It looks no further than most.
func CasesForMargin(margin float64, most int) int {
	unchanged := make([]float64, most)
	return 1 + sort.Search(most-1, func(i int) bool { return GaffkeDifference(unchanged[:i+1], MarginAlpha).Lower >= -margin })
}
