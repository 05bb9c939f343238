package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// With manyCases or more, resampling takes equal values together. Case means are
// fractions of a few trials, so most are equal to many others.
const manyCases = 1000

// crowd is a value, and how often it occurs.
type crowd struct {
	value float64
	n     int
}

// crowds parts xs into the values that are common enough to repay a binomial draw, and the rest.
func crowds(xs []float64) (common []crowd, rare []float64) {
	const fewest = 32
	for sorted := slices.Sorted(slices.Values(xs)); len(sorted) > 0; {
		n := 1
		for n < len(sorted) && sorted[n] == sorted[0] {
			n++
		}
		if n >= fewest {
			common = append(common, crowd{sorted[0], n})
		} else {
			rare = append(rare, sorted[:n]...)
		}
		sorted = sorted[n:]
	}
	return common, rare
}

// crowdedBootstrap is Bootstrap, with a binomial draw of how often a resample holds each common value.
func crowdedBootstrap(xs []float64, alpha float64, seed uint64) Interval {
	common, rare := crowds(xs)
	source := rand.NewPCG(seed, 0)
	random, means := rand.New(source), make([]float64, bootstrapResamples)
	for i := range means {
		sum, draws, among := 0.0, len(xs), len(xs)
		for _, c := range common {
			times := draws
			if c.n < among && draws > 0 {
				times = int(distuv.Binomial{N: float64(draws), P: float64(c.n) / float64(among), Src: source}.Rand())
			}
			sum, draws, among = sum+float64(times)*c.value, draws-times, among-c.n
		}
		for range draws {
			sum += rare[random.IntN(len(rare))]
		}
		means[i] = sum / float64(len(xs))
	}
	slices.Sort(means)
	return Interval{quantile(means, alpha/2), quantile(means, 1-alpha/2)}
}

// crowdedShare is sampledShare, which counts the set bits for all the signs of a common size at once.
func crowdedShare(sizes []float64, extreme float64, seed uint64) float64 {
	common, rare := crowds(sizes)
	random, hits := rand.NewPCG(seed, 0), 1
	for range signFlipDraws {
		sum, signs := 0.0, uint64(0)
		for _, c := range common {
			positive := bits.OnesCount64(random.Uint64() & (1<<(c.n%64) - 1))
			for range c.n / 64 {
				positive += bits.OnesCount64(random.Uint64())
			}
			sum += float64(2*positive-c.n) * c.value
		}
		for i, size := range rare {
			if i%64 == 0 {
				signs = random.Uint64()
			}
			sum, signs = sum+float64(2*int(signs&1)-1)*size, signs>>1
		}
		if math.Abs(sum) >= extreme {
			hits++
		}
	}
	return float64(hits) / (signFlipDraws + 1)
}
