package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// weightedMean is the random variable Σ wᵢxᵢ, with weights from a flat Dirichlet distribution.
// It lists the distinct values x, from the lowest.
//
// Such weights are independent exponentials E divided by their sum. So the mean is at most t
// just when Σ (xᵢ - t)Eᵢ ≤ 0, and the chance of that can be computed with no random draws.
type weightedMean []repeated

// repeated is a value and the number of times that it occurs.
type repeated struct {
	value float64
	count int
}

// mostRaceSteps keeps the exact method to some tens of microseconds. It is enough for any 255 cases.
const mostRaceSteps = 128 * 128

// chanceAtMost is the chance that the weighted mean is t or less.
func (w weightedMean) chanceAtMost(t float64) float64 {
	lowest, highest := w[0], w[len(w)-1]
	switch {
	case t >= highest.value:
		return 1
	case t <= lowest.value:
		return 0
	case len(w) == 2:
		return mathext.RegIncBeta(float64(highest.count), float64(lowest.count), (t-lowest.value)/(highest.value-lowest.value))
	}
	below, above := 0, 0
	for _, r := range w {
		if r.value < t {
			below += r.count
		} else {
			above += r.count
		}
	}
	if below*above <= mostRaceSteps {
		return w.race(t)
	}
	return w.saddlepoint(t)
}

// race is exact. Take each |xᵢ - t|Eᵢ as the time of one leg in a relay race between the values
// above t and those below: the mean is at most t if the team above finishes first. Exponential times
// have no memory, so the next leg to end is the upper team's with a chance that depends only on
// the two legs being run. Nothing is subtracted, so that far tails keep their digits.
func (w weightedMean) race(t float64) float64 {
	// wins[j] is the upper team's chance, with the legs taken so far, against the first j+1 legs below.
	var legsBelow, wins []float64
	for _, r := range w {
		for range r.count {
			if r.value < t {
				legsBelow, wins = append(legsBelow, t-r.value), append(wins, 1)
				continue
			}
			legAbove, withOneLegFewer := r.value-t, 0.0
			for j, legBelow := range legsBelow {
				scale := 1 / (legBelow + legAbove)
				withOneLegFewer = legBelow*scale*wins[j] + legAbove*scale*withOneLegFewer
				wins[j] = withOneLegFewer
			}
		}
	}
	return min(1, wins[len(wins)-1])
}

// saddlepoint is Barndorff-Nielsen's approximation r*, in time linear in the distinct values.
// K(s) = -Σ ln(1 - s(xᵢ - t)) is the cumulant generating function of Σ (xᵢ - t)Eᵢ.
func (w weightedMean) saddlepoint(t float64) float64 {
	derivatives := func(s float64) (first, second, third float64) {
		for _, r := range w {
			term, count := (r.value-t)/(1-s*(r.value-t)), float64(r.count)
			first, second, third = first+count*term, second+count*term*term, third+2*count*term*term*term
		}
		return first, second, third
	}
	// Newton's method finds the minimum of K, and halves the range when a step would leave it.
	const mostSteps, closeEnough = 200, 1e-11
	s, low, high := 0.0, 1/(w[0].value-t), 1/(w[len(w)-1].value-t)
	first, second, third := derivatives(s)
	for step := 0; step < mostSteps && math.Abs(first) > closeEnough*math.Sqrt(second); step++ {
		if first < 0 {
			low = s
		} else {
			high = s
		}
		if s -= first / second; s <= low || s >= high {
			s = (low + high) / 2
		}
		first, second, third = derivatives(s)
	}
	u := s * math.Sqrt(second)
	z := u + third/(6*second*math.Sqrt(second)) // the limit at the centre, where the formula divides 0 by 0
	if math.Abs(u) > 1e-3 {
		minusK := 0.0
		for _, r := range w {
			minusK += float64(r.count) * math.Log1p(-s*(r.value-t))
		}
		root := math.Copysign(math.Sqrt(2*minusK), s)
		z = root + math.Log(u/root)/root
	}
	return math.Erfc(-z/math.Sqrt2) / 2
}
