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

func TestBettingCheckValues(t *testing.T) {
	xs := []float64{0, 0, 1, 0, .5, 0, 0, 1, 0, .5}
	for repeats, want := range map[int]Interval{1: {0.016848631, 0.692765423}, 12: {0.210122371, 0.411131258}} {
		if got := Betting(slices.Repeat(xs, repeats), 0.05); !near(got, want, 1e-9) {
			t.Errorf("%d repeats: got %v, want %v", repeats, got, want)
		}
	}
	if got := Betting(make([]float64, 20), 0.05); got.Lower != 0 || math.Abs(got.Upper-0.29) > 0.005 {
		t.Errorf("no hit in 20 cases: got %v, want 0 to 0.29", got)
	}
	if got := Betting([]float64{1}, 0.05); got != (Interval{0, 1}) {
		t.Errorf("one case: got %v, want 0 to 1", got)
	}
}

// bettingOnGrid follows the definition term by term.
func bettingOnGrid(xs []float64, alpha float64, steps int) Interval {
	n, total := float64(len(xs)), 0.0
	for _, x := range xs {
		total += x
	}
	found := Interval{total / n, total / n}
	for step := range steps + 1 {
		m := float64(step) / float64(steps)
		up, down, variance, sum, squares := 1.0, 1.0, 0.25, 0.0, 0.0
		for i, x := range xs {
			lambda := math.Sqrt(2 * math.Log(2/alpha) / (n * variance))
			up *= 1 + min(lambda, 0.5/m)*(x-m)
			down *= 1 - min(lambda, 0.5/(1-m))*(x-m)
			sum += x
			squares += math.Pow(x-(0.5+sum)/float64(i+2), 2)
			variance = (0.25 + squares) / float64(i+2)
		}
		if max(up, down) < 2/alpha {
			found = Interval{min(found.Lower, m), max(found.Upper, m)}
		}
	}
	return found
}

func TestBettingMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		xs, alpha := thirds(random, 1+random.IntN(60), random.Float64()), []float64{0.01, 0.05, 0.1}[random.IntN(3)]
		if got, want := Betting(xs, alpha), bettingOnGrid(xs, alpha, 1000); !near(got, want, 1e-3) {
			t.Errorf("%v at %v: got %v, want %v", xs, alpha, got, want)
		}
	}
}

func TestBettingCovers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, rate := range []float64{0.01, 0.3, 0.9} {
		missed := 0
		for range 200 {
			if got := Betting(thirds(random, 60, rate), 0.05); rate < got.Lower || rate > got.Upper {
				missed++
			}
		}
		if missed > 10 {
			t.Errorf("missed a rate of %v in %d of 200 samples", rate, missed)
		}
	}
}

func TestCaseOrder(t *testing.T) {
	// sha256sum starts with ca97 for a, 3e23 for b, 2e7d for c and 18ac for d.
	if got := InCaseOrder(map[string]float64{"a": 4, "b": 3, "c": 2, "d": 1}); !slices.Equal(got, []float64{1, 2, 3, 4}) {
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
