package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// thirds draws case means as three seeds make them.
func thirds(random *rand.Rand, n int, rate float64) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		hits := 0
		for range 3 {
			if random.Float64() < rate {
				hits++
			}
		}
		xs[i] = float64(hits) / 3
	}
	return xs
}

func near(a, b Interval, tolerance float64) bool {
	return math.Abs(a.Lower-b.Lower) <= tolerance && math.Abs(a.Upper-b.Upper) <= tolerance
}

func TestCaseOrder(t *testing.T) {
	// sha256sum starts with ca97 for a, 3e23 for b, 2e7d for c and 18ac for d.
	if got := SortedCases(map[string]bool{"a": true, "b": true, "c": true, "d": true}); !slices.Equal(got, []string{"d", "c", "b", "a"}) {
		t.Errorf("got %v", got)
	}
}

func TestBootstrapOfHitsIsBinomial(t *testing.T) {
	// A resample of 30 hits in 100 is Binomial(100, 0.3), whose 2.5% and 97.5% points are 21 and 39.
	xs := append(slices.Repeat([]float64{1}, 30), make([]float64, 70)...)
	got := Bootstrap(xs, 0.05, 1)
	if !near(got, Interval{0.21, 0.39}, 0.0101) {
		t.Errorf("got %v", got)
	}
	if again := Bootstrap(xs, 0.05, 1); again != got {
		t.Errorf("the same seed gave %v and %v", got, again)
	}
	if got := Bootstrap([]float64{.5, .5}, 0.05, 1); got != (Interval{.5, .5}) {
		t.Errorf("constant values: got %v", got)
	}
}

// signFlipInIntegers convolves whole numbers, where ties are exact.
func signFlipInIntegers(differences []int) (p float64) {
	chances, observed := map[int]float64{0: 1}, 0
	for _, d := range differences {
		next := map[int]float64{}
		for sum, chance := range chances {
			next[sum+d] += chance / 2
			next[sum-d] += chance / 2
		}
		chances, observed = next, observed+d
	}
	for sum, chance := range chances {
		if sum*sum >= observed*observed {
			p += chance
		}
	}
	return p
}

func TestSignFlipMatchesIntegerArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		n := random.IntN(15)
		if round%10 == 0 {
			n = 18 + random.IntN(120)
		}
		whole, differences, informative := make([]int, n), make([]float64, n), 0
		for i := range n {
			a, b := random.IntN(4), random.IntN(4)
			whole[i], differences[i] = a-b, float64(a)/3-float64(b)/3
			if a != b {
				informative++
			}
		}
		want, tolerance := signFlipInIntegers(whole), 1e-12
		if informative > 20 {
			tolerance = 4*math.Sqrt(max(0, want*(1-want))/9999) + 2e-4
		}
		if got := SignFlip(differences, 1); math.Abs(got-want) > tolerance {
			t.Errorf("%v: got %v, want %v", whole, got, want)
		}
	}
	if got := SignFlip(slices.Repeat([]float64{1}, 100), 1); got != 1e-4 {
		t.Errorf("a sampled p-value is at least 1 in 10,000: got %v", got)
	}
}
