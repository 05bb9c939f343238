package stats

import "math"

// Betting is the 1-alpha confidence interval of Waudby-Smith and Ramdas
// (arXiv 2010.09686) for the mean of xs, which lie in [0, 1] and come in an order
// that does not depend on their values. It always holds the sample mean.
func Betting(xs []float64, alpha float64) Interval {
	if len(xs) == 0 {
		return Interval{0, 1}
	}
	stakes := stakesFor(xs, alpha)
	// Betting that the mean is below m is betting that the mean of 1-x is above 1-m.
	mirrored := make([]float64, len(xs))
	for i, x := range xs {
		mirrored[i] = 1 - x
	}
	mean := Mean(xs)
	return Interval{
		Lower: min(mean, lowestPlausible(xs, stakes, alpha)),
		Upper: max(mean, 1-lowestPlausible(mirrored, stakes, alpha)),
	}
}

// stakesFor sizes each bet from the variance of the values before it.
func stakesFor(xs []float64, alpha float64) []float64 {
	stakes := make([]float64, len(xs))
	scale := 2 * math.Log(2/alpha) / float64(len(xs))
	sum, squares := 0.5, 0.25
	for i, x := range xs {
		stakes[i] = math.Sqrt(scale / (squares / float64(i+1)))
		sum += x
		deviation := x - sum/float64(i+2)
		squares += deviation * deviation
	}
	return stakes
}

// lowestPlausible finds the mean below which betting on "higher" multiplies the
// capital by 2/alpha or more. The capital falls as m rises, so bisection finds it.
func lowestPlausible(xs, stakes []float64, alpha float64) float64 {
	const halvings = 50
	// The sum of logarithms sets a bound's last bits. The product is ten times as fast, and serves until they may disagree.
	const roundingPerBet = 1e-15
	target := math.Log(2 / alpha)
	rejected, plausible := 0.0, 1.0
	for range halvings {
		m := (rejected + plausible) / 2
		logCapital := roughLogCapital(xs, stakes, m)
		if math.Abs(logCapital-target) < roundingPerBet*float64(len(xs)+8) {
			logCapital = exactLogCapital(xs, stakes, m)
		}
		if logCapital >= target {
			rejected = m
		} else {
			plausible = m
		}
	}
	return rejected
}

func exactLogCapital(xs, stakes []float64, m float64) (sum float64) {
	for i, x := range xs {
		sum += math.Log(1 + min(stakes[i], 0.5/m)*(x-m))
	}
	return sum
}

func roughLogCapital(xs, stakes []float64, m float64) float64 {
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
