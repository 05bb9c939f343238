package stats

import (
	"maps"
	"slices"
)

// KruskalWallis tests whether the groups' values rank alike, with the correction for ties.
// It is undefined with fewer than two groups, with an empty one, and when all values are equal.
func KruskalWallis(groups [][]float64) (test ChiSquared, defined bool) {
	seen, n := map[float64]float64{}, 0.0
	for _, group := range groups {
		if len(group) == 0 {
			return test, false
		}
		for _, x := range group {
			seen[x]++
			n++
		}
	}
	if len(groups) < 2 || len(seen) < 2 {
		return test, false
	}
	levels := slices.Sorted(maps.Keys(seen))
	ranks := make([]float64, len(levels))
	for i, x := range levels {
		ranks[i] = seen[x]
	}
	total, between := centreRanks(ranks), 0.0
	for _, group := range groups {
		sum := 0.0
		for _, x := range group {
			level, _ := slices.BinarySearch(levels, x)
			sum += ranks[level]
		}
		between += sum * sum / float64(len(group))
	}
	return chiSquared((n-1)*between/total, len(groups)-1), true
}

// centreRanks replaces the counts of rising values by their midranks less the mean rank,
// and returns the sum of the squares of those over all that was counted.
func centreRanks(counts []float64) (squares float64) {
	below := 0.0
	for _, count := range counts {
		below -= count / 2
	}
	for i, count := range counts {
		counts[i] = below + count/2
		squares += count * counts[i] * counts[i]
		below += count
	}
	return squares
}
