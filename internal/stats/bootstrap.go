package stats

import (
	"math/rand/v2"
	"slices"
)

const bootstrapResamples = 2000

// Bootstrap is the 1-alpha percentile interval for the mean of xs, which must not be empty.
func Bootstrap(xs []float64, alpha float64, seed uint64) Interval {
	if slices.Min(xs) == slices.Max(xs) {
		mean := Mean(xs)
		return Interval{mean, mean}
	}
	if len(xs) >= manyCases {
		return crowdedBootstrap(xs, alpha, seed)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	means := make([]float64, bootstrapResamples)
	for i := range means {
		sum := 0.0
		for range xs {
			sum += xs[random.IntN(len(xs))]
		}
		means[i] = sum / float64(len(xs))
	}
	slices.Sort(means)
	return Interval{quantile(means, alpha/2), quantile(means, 1-alpha/2)}
}

// quantile interpolates between neighbours, as numpy does by default.
func quantile(sorted []float64, p float64) float64 {
	place := p * float64(len(sorted)-1)
	below := int(place)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (place-float64(below))*(sorted[above]-sorted[below])
}
