package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestTestsOfKnownTables(t *testing.T) {
	yates, _, _ := ChiSquare([]Proportion{{10, 20}, {5, 20}})
	three, smallest, _ := ChiSquare([]Proportion{{0, 10}, {5, 10}, {10, 10}})
	ranks, _ := KruskalWallis([][]float64{{1, 1, 1}, {2, 2, 2}, {2, 2}})
	rising, _ := Spearman([][]Point{{{1, 5}, {2, 6}}, {{3, 7}}, {{4, 8}, {5, 7}}}, 0.05, 1)
	d, _ := CohensD(Proportion{3, 4}, Proportion{1, 4})
	for name, pair := range map[string][2]float64{
		"Yates's correction":     {yates.Statistic, 128.0 / 75},
		"three groups":           {three.Statistic, 20},
		"their p":                {three.P, math.Exp(-10)},
		"their smallest count":   {smallest, 5},
		"ranks with ties":        {ranks.Statistic, 7},
		"the lady tasting tea":   {Fisher(Proportion{3, 4}, Proportion{1, 4}), 34.0 / 70},
		"all eight cups":         {Fisher(Proportion{4, 4}, Proportion{0, 4}), 2.0 / 70},
		"no hit":                 {Fisher(Proportion{0, 9}, Proportion{0, 4}), 1},
		"equal rates of so many": {Fisher(Proportion{250_000, 500_000}, Proportion{250_000, 500_000}), 1},
		"rho with a tie":         {rising.Rho, 8 / math.Sqrt(95)},
		"d":                      {d, 1},
		"pass^2 of 3 in 4":       {PassK(Proportion{3, 4}, 2), 0.5},
		"pass^3 of 2 in 4":       {PassK(Proportion{2, 4}, 3), 0},
	} {
		if !(math.Abs(pair[0]-pair[1]) <= 1e-12) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestWhatCannotBeTestedIsUndefined(t *testing.T) {
	defined := map[string]bool{}
	_, _, defined["χ² of one group"] = ChiSquare([]Proportion{{1, 2}})
	_, _, defined["χ² with no hit"] = ChiSquare([]Proportion{{0, 2}, {0, 3}})
	_, _, defined["χ² with an empty group"] = ChiSquare([]Proportion{{1, 2}, {}})
	_, defined["H of equal values"] = KruskalWallis([][]float64{{1, 1}, {1}})
	_, defined["H with an empty group"] = KruskalWallis([][]float64{{1, 2}, {}})
	_, defined["ρ of nothing"] = Spearman(nil, 0.05, 1)
	_, defined["ρ of a constant"] = Spearman([][]Point{{{1, 1}, {2, 1}, {3, 1}}}, 0.05, 1)
	_, defined["d with no spread"] = CohensD(Proportion{2, 2}, Proportion{0, 2})
	for name, is := range defined {
		if is {
			t.Errorf("%s is defined", name)
		}
	}
	if c, ok := Spearman([][]Point{{{1, 1}, {2, 3}, {3, 2}}}, 0.05, 1); !ok || c.Bootstrap != nil {
		t.Errorf("one case: got %+v, want a ρ with no bootstrap", c)
	}
}

func TestBootstrapOfManyCasesHasTheExactQuantiles(t *testing.T) {
	const n = 4000
	// The resampled mean of hits and misses is binomial.
	for _, hits := range []int{5, 40, 1200} {
		xs := append(slices.Repeat([]float64{1}, hits), make([]float64, n-hits)...)
		got, exact := Bootstrap(xs, 0.05, 1), distuv.Binomial{N: n, P: float64(hits) / n}
		for p, bound := range map[float64]float64{0.025: got.Lower, 0.975: got.Upper} {
			if exact.CDF(math.Ceil(bound*n)) < p-0.012 || exact.CDF(math.Floor(bound*n)-1) > p+0.012 {
				t.Errorf("%d hits: the %v quantile is not %v", hits, p, bound)
			}
		}
	}
	// That of common and rare values together is close to normal.
	random, xs := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range xs {
		xs[i] = []float64{0, 0.5, 1, random.Float64()}[i%4]
	}
	half := 1.96 * math.Sqrt((0.25+0.25+1.0/12)/4/n)
	if got, mean := Bootstrap(xs, 0.05, 1), Mean(xs); math.Abs(mean-half-got.Lower) > half/10 || math.Abs(mean+half-got.Upper) > half/10 {
		t.Errorf("got %v, want %v ± %v", got, mean, half)
	}
}

func TestSignFlipOfManyCasesIsTheSameTest(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	sizes := make([]float64, 1500)
	for i := range sizes {
		sizes[i] = []float64{1.0 / 3, 1, 2 * random.Float64()}[i%3]
	}
	for _, extreme := range []float64{15, 65} {
		if got, want := crowdedShare(sizes, extreme, 1), sampledShare(sizes, extreme, 2); math.Abs(got-want) > 0.04*math.Sqrt(want) {
			t.Errorf("beyond %v: got %v, want %v", extreme, got, want)
		}
	}
}
