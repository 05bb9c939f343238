package stats

import (
	"math"
	"slices"
)

// mostExactSteps bounds the work of an exact sign-flip test: differences times distinct sums.
const mostExactSteps = 50_000_000

// SignFlipDrop is the one-sided p-value of the paired permutation test: the share of ways to sign
// the differences whose sum is at most theirs. It is exact when they are fractions with a small
// common denominator, as differences of case means usually are, and as exact as SignFlip otherwise.
func SignFlipDrop(differences []float64, seed uint64) float64 {
	sizes, rises, ok := inWholeSteps(differences)
	if !ok {
		// The signed sums are symmetric about 0. A rise gets a p of 1, which errs on the safe side.
		if Mean(differences) > -roundingError {
			return 1
		}
		return SignFlip(differences, seed) / 2
	}
	// The sum is at most the observed one when the sizes signed + add up to at most the observed rises.
	chances := make([]float64, rises+1)
	chances[0] = 1
	for _, size := range sizes {
		for sum := rises; sum >= 0; sum-- {
			if sum >= size {
				chances[sum] += chances[sum-size]
			}
			chances[sum] /= 2
		}
	}
	p := 0.0
	for _, chance := range chances {
		p += chance
	}
	return min(1, p)
}

// inWholeSteps scales the differences to whole numbers. It returns the sizes of those that are not 0, and the sum of the positive.
func inWholeSteps(differences []float64) (sizes []int, rises int, ok bool) {
	const largestDenominator = 2520 // which every count up to 10 divides
	for scale := 1.0; scale <= largestDenominator; scale++ {
		if slices.ContainsFunc(differences, func(d float64) bool { return math.Abs(d-math.Round(d*scale)/scale) > roundingError }) {
			continue
		}
		for _, d := range differences {
			if steps := int(math.Round(d * scale)); steps != 0 {
				sizes, rises = append(sizes, max(steps, -steps)), rises+max(steps, 0)
			}
		}
		return sizes, rises, len(sizes)*rises <= mostExactSteps
	}
	return nil, 0, false
}

// Stratum counts the hits in N trials before a change, and in N trials after it.
type Stratum struct{ Before, After, N int }

// FisherDrop is the one-sided p-value of Fisher's exact test within strata: the chance of so
// few hits after the change, if each stratum's hits fell on either side at random.
func FisherDrop(strata []Stratum) float64 {
	chances, observed := []float64{1}, 0
	for _, s := range strata {
		hits := s.Before + s.After
		next := make([]float64, len(chances)+s.N)
		for after := max(0, hits-s.N); after <= min(hits, s.N); after++ {
			chance := math.Exp(logChoose(s.N, after) + logChoose(s.N, hits-after) - logChoose(2*s.N, hits))
			for sum, earlier := range chances {
				next[sum+after] += earlier * chance
			}
		}
		chances, observed = next, observed+s.After
	}
	p := 0.0
	for _, chance := range chances[:observed+1] {
		p += chance
	}
	return min(1, p)
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
