package stats

import "math"

// Sequence is Betting for a sample that may stop at any length: the chance that any of
// the intervals of its beginnings misses the mean is alpha at most. The price is width.
func Sequence(xs []float64, alpha float64) Interval {
	if len(xs) == 0 {
		return Interval{0, 1}
	}
	stakes, mirrored := stakesFor(xs, alpha), make([]float64, len(xs))
	for i, x := range xs {
		// A stake must not depend on how long the sample will be, so t ln(1+t) takes the place of its length.
		t := float64(i + 1)
		stakes[i] *= math.Sqrt(float64(len(xs)) / (t * math.Log1p(t)))
		mirrored[i] = 1 - x
	}
	mean := Mean(xs)
	return Interval{
		Lower: min(mean, lowestPlausible(xs, stakes, alpha)),
		Upper: max(mean, 1-lowestPlausible(mirrored, stakes, alpha)),
	}
}

// NextLook is the sample size at which to consult the sequence after n. The sizes are fixed beforehand, so
// that where a run stops does not depend on its concurrency, and they grow, so that a server stays busy.
func NextLook(n int) int {
	const leastStep, growth = 10, 8
	return n + max(leastStep, n/growth)
}

// SequenceTrialsForWidth is about how many trials bring the sequence within width when it is widest.
func SequenceTrialsForWidth(width, alpha float64) int {
	n := NextLook(0)
	for SequenceWidth(n, alpha) > width {
		n = NextLook(n)
	}
	return n
}

// SequenceWidth is about how wide the sequence is at its widest, when half of n trials are won.
func SequenceWidth(n int, alpha float64) float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i % 2)
	}
	bounds := Sequence(xs, alpha)
	return bounds.Upper - bounds.Lower
}
