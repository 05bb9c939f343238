package stats

import (
	"math"
	"math/rand/v2"
)

const (
	mostExactDifferences = 20
	signFlipDraws        = 9999
	// Differences are made of fractions such as thirds, so sums that are equal
	// on paper differ in their last bits.
	roundingError = 1e-10
)

// SignFlip is the two-sided p-value of the paired permutation test: the share of
// ways to sign the differences whose sum is at least as far from 0 as theirs.
// It is exact for up to 20 differences that are not 0, and sampled above that.
func SignFlip(differences []float64, seed uint64) float64 {
	var sizes []float64
	sum, total := 0.0, 0.0
	for _, d := range differences {
		sum += d
		total += math.Abs(d)
	}
	slack := roundingError * total
	for _, d := range differences {
		if math.Abs(d) > slack {
			sizes = append(sizes, math.Abs(d))
		}
	}
	extreme := math.Abs(sum) - slack
	if len(sizes) <= mostExactDifferences {
		return exactShare(sizes, 0, extreme)
	}
	if len(sizes) >= manyCases {
		return crowdedShare(sizes, extreme, seed)
	}
	return sampledShare(sizes, extreme, seed)
}

func exactShare(sizes []float64, sum, extreme float64) float64 {
	if len(sizes) > 0 {
		return (exactShare(sizes[1:], sum+sizes[0], extreme) + exactShare(sizes[1:], sum-sizes[0], extreme)) / 2
	}
	if math.Abs(sum) >= extreme {
		return 1
	}
	return 0
}

func sampledShare(sizes []float64, extreme float64, seed uint64) float64 {
	random := rand.NewPCG(seed, 0)
	signs := [2]float64{1, -1}
	hits := 1 // the observed signs count as a draw, which keeps the test valid and p above 0
	for range signFlipDraws {
		sum, bits := 0.0, uint64(0)
		for i, size := range sizes {
			if i%64 == 0 {
				bits = random.Uint64()
			}
			sum += signs[bits&1] * size
			bits >>= 1
		}
		if math.Abs(sum) >= extreme {
			hits++
		}
	}
	return float64(hits) / (signFlipDraws + 1)
}
