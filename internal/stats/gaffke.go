package stats

import (
	"math"
	"slices"
)

// Gaffke is the 1-alpha confidence interval for the mean of xs, which lie in [0, 1], with
// alpha/2 on each side (Learned-Miller and Thomas, arXiv 1905.06208). The lower end is a quantile
// of a randomly weighted mean of xs and one more case at 0, which stands for what the sample may
// have missed. For the upper end that case is at 1. On values of 0 and 1 it is Clopper-Pearson.
// It holds the sample mean, and does not depend on the order of xs.
func Gaffke(xs []float64, alpha float64) Interval {
	return Interval{withZero(xs).lowerBound(alpha / 2), 1 - withZero(mirror(xs)).lowerBound(alpha/2)}
}

// GaffkePAbove is the one-sided p-value for the claim that the true mean is above m:
// the least level at which Gaffke's lower bound reaches m. It costs far less than the interval.
func GaffkePAbove(xs []float64, m float64) float64 { return withZero(xs).chanceAtMost(m) }

// GaffkePBelow is the same for the claim that the true mean is below m.
func GaffkePBelow(xs []float64, m float64) float64 { return GaffkePAbove(mirror(xs), 1-m) }

// mirror turns a question about an upper bound into one about a lower bound.
func mirror(xs []float64) []float64 {
	mirrored := make([]float64, len(xs))
	for i, x := range xs {
		mirrored[i] = 1 - x
	}
	return mirrored
}

// withZero is the weighted mean of xs and one more value of 0.
func withZero(xs []float64) weightedMean {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	mean := weightedMean{{value: 0, count: 1}}
	for _, x := range sorted {
		if x > mean[len(mean)-1].value {
			mean = append(mean, repeated{value: x})
		}
		mean[len(mean)-1].count++
	}
	return mean
}

// lowerBound is the alpha quantile of a mean made by withZero, or the sample mean if that is lower.
func (w weightedMean) lowerBound(alpha float64) float64 {
	if len(w) == 1 {
		return 0
	}
	sum, cases := 0.0, -1
	for _, r := range w {
		sum, cases = sum+r.value*float64(r.count), cases+r.count
	}
	// On this scale the tail is nearly a straight line, so that few steps find the crossing.
	depth := func(chance float64) float64 { return math.Sqrt(-math.Log(chance)) }
	return crossing(func(t float64) float64 { return depth(alpha) - depth(w.chanceAtMost(t)) }, 0, sum/float64(cases))
}

// crossing finds where the rising function f passes 0, by false position with the Illinois rule.
// f must be negative at low, and may be infinite. If it is still negative at high, that is the answer.
func crossing(f func(float64) float64, low, high float64) float64 {
	const mostSteps, closeEnough = 200, 1e-11
	atLow, atHigh, previous := f(low), f(high), 0.0
	if atHigh <= 0 {
		return high
	}
	for range mostSteps {
		x := low + (high-low)*atLow/(atLow-atHigh)
		if !(low < x && x < high) {
			x = (low + high) / 2
		}
		y := f(x)
		switch {
		case math.Abs(y) < closeEnough || x == low || x == high:
			return x
		case y < 0:
			low, atLow = x, y
			if previous < 0 {
				atHigh /= 2
			}
		default:
			high, atHigh = x, y
			if previous > 0 {
				atLow /= 2
			}
		}
		previous = y
	}
	return low
}
