package stats

import "math"

// Sequence is the confidence sequence of Waudby-Smith and Ramdas (arXiv 2010.09686) for the mean of
// xs, which lie in [0, 1] and come in an order that does not depend on their values. The sample may stop
// at any length: the chance that any of the intervals of its beginnings misses the mean is alpha at most.
// The price is width. It always holds the sample mean.
//
// It bets, case by case, that the mean is above m, and rejects each m against which the bets grow rich.
func Sequence(xs []float64, alpha float64) Interval {
	if len(xs) == 0 {
		return Interval{0, 1}
	}
	stakes, mean := stakesFor(xs, alpha), Mean(xs)
	return Interval{
		Lower: min(mean, lowestPlausible(xs, stakes, alpha)),
		Upper: max(mean, 1-lowestPlausible(mirror(xs), stakes, alpha)),
	}
}

// stakesFor sizes each bet from the variance of the values before it, and never from how many will follow.
func stakesFor(xs []float64, alpha float64) []float64 {
	stakes := make([]float64, len(xs))
	scale := 2 * math.Log(2/alpha)
	sum, squares := 0.5, 0.25
	for i, x := range xs {
		t := float64(i + 1)
		stakes[i] = math.Sqrt(scale / (squares * math.Log1p(t)))
		sum += x
		deviation := x - sum/(t+1)
		squares += deviation * deviation
	}
	return stakes
}

// lowestPlausible finds the mean below which betting on "higher" multiplies the
// capital by 2/alpha or more. The capital falls as m rises, so bisection finds it.
func lowestPlausible(xs, stakes []float64, alpha float64) float64 {
	const halvings = 50
	target := math.Log(2 / alpha)
	rejected, plausible := 0.0, 1.0
	for range halvings {
		if m := (rejected + plausible) / 2; logCapital(xs, stakes, m) >= target {
			rejected = m
		} else {
			plausible = m
		}
	}
	return rejected
}

// logCapital multiplies, and keeps the exponent apart, since a sum of logarithms takes ten times as long.
func logCapital(xs, stakes []float64, m float64) float64 {
	const betsInRange = 64 // a bet keeps half of the capital, and no stake comes near a thousand
	capital, exponent, largestStake := 1.0, 0, 0.5/m
	for from := 0; from < len(xs); from += betsInRange {
		for i := from; i < min(from+betsInRange, len(xs)); i++ {
			stake := stakes[i]
			if stake > largestStake {
				stake = largestStake
			}
			capital *= 1 + stake*(xs[i]-m)
		}
		fraction, more := math.Frexp(capital)
		capital, exponent = fraction, exponent+more
	}
	return math.Log(capital) + float64(exponent)*math.Ln2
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
