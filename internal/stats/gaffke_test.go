package stats

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestGaffkeIsClopperPearsonOnZerosAndOnes(t *testing.T) {
	for _, n := range []int{0, 1, 2, 20, 120, 5000} {
		for _, alpha := range []float64{0.1, 0.05, 1e-6} {
			for _, wins := range []int{0, min(1, n), n / 3, n} {
				xs := append(make([]float64, n-wins), slices.Repeat([]float64{1}, wins)...)
				want := Interval{LowerBound(wins, n, alpha/2), UpperBound(wins, n, alpha/2)}
				if got := Gaffke(xs, alpha); !near(got, want, 1e-10) {
					t.Errorf("%d of %d at %v: got %v, want %v", wins, n, alpha, got, want)
				}
			}
		}
	}
}

func TestGaffkeMatchesDirichletDraws(t *testing.T) {
	const draws, alpha = 10_000, 0.1
	random := rand.New(rand.NewPCG(1, 2))
	for _, xs := range [][]float64{{0.4}, {0.2, 0.9}, thirds(random, 20, 0.3), thirds(random, 120, 0.02), thirds(random, 400, 0.5)} {
		got := Gaffke(xs, alpha)
		var under, over float64
		for range draws {
			extra := random.ExpFloat64()
			sum, weights := 0.0, extra
			for _, x := range xs {
				weight := random.ExpFloat64()
				sum, weights = sum+weight*x, weights+weight
			}
			if sum/weights < got.Lower {
				under++
			}
			if (sum+extra)/weights > got.Upper {
				over++
			}
		}
		want := draws * alpha / 2
		if tolerance := 3.5 * math.Sqrt(want); math.Abs(under-want) > tolerance || math.Abs(over-want) > tolerance {
			t.Errorf("%d cases: %v draws lie under %v and %v over it, want about %v", len(xs), under, got, over, want)
		}
	}
}

func TestGaffkesPValuesAreTheLevelsOfItsBoundsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		xs := thirds(random, 1+random.IntN(1<<random.IntN(14)), random.Float64())
		xs[0] = random.Float64()
		alpha := math.Pow(10, -1-5*random.Float64())
		got := Gaffke(xs, 2*alpha)
		above, below := GaffkePAbove(xs, got.Lower), GaffkePBelow(xs, got.Upper)
		if !(math.Abs(above/alpha-1) < 1e-6 && math.Abs(below/alpha-1) < 1e-6) {
			t.Errorf("%d cases: the ends of %v have p = %v and %v, want %v", len(xs), got, above, below, alpha)
		}
		slices.Reverse(xs)
		if reversed := Gaffke(xs, 2*alpha); reversed != got {
			t.Errorf("%d cases: got %v, and %v in reverse", len(xs), got, reversed)
		}
	}
}

func TestNoHitIn120CasesRulesOutRatesOver3Percent(t *testing.T) {
	// At the upper end, 120 misses in a row have a chance of 2.5%.
	want := Interval{0, 1 - math.Pow(0.025, 1.0/120)}
	if got := Gaffke(make([]float64, 120), 0.05); !near(got, want, 1e-10) || got.Upper > 0.032 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The saddlepoint is at its worst where a few cases lie far from all the others.
func TestTheSaddlepointIsCloseToTheExactBound(t *testing.T) {
	random, worst := rand.New(rand.NewPCG(5, 6)), 0.0
	for _, n := range []int{256, 1000} {
		samples := [][]float64{append(make([]float64, n-1), 0.5), append(slices.Repeat([]float64{0.5}, n-1), 0.6)}
		for _, rate := range []float64{0.002, 0.01, 0.03, 0.1, 0.5} {
			samples = append(samples, thirds(random, n, rate), skewed(random, n, rate))
		}
		for _, xs := range samples {
			for _, w := range []weightedMean{withZero(xs), withZero(mirror(xs))} {
				for _, alpha := range []float64{0.05, 0.025, 1e-3, 1e-6} {
					if bound := w.lowerBound(alpha); bound > 0 {
						worst = max(worst, math.Abs(w.saddlepoint(bound)/w.race(bound)-1))
					}
				}
			}
		}
	}
	if t.Logf("a tail's chance is off by at most %.1f%% of itself", 100*worst); !(worst < 0.06) {
		t.Error("want under 6%")
	}
}

// skewed draws from Beta(a, 1) with the given mean: for a low one, most values are near 0 and a few are large.
func skewed(random *rand.Rand, n int, mean float64) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = math.Pow(random.Float64(), (1-mean)/mean)
	}
	return xs
}

// Every sample that three values can make is weighed by its multinomial chance, so the coverage is exact.
// A chance of 0 leaves two values. 0, ½ and 1 are also a gate's losses, ties and gains.
func TestGaffkeHoldsItsLevelOnTwoOrThreeValues(t *testing.T) {
	chances := []float64{0, 0.002, 0.01, 0.03, 0.06, 0.1, 0.17, 0.3, 0.5}
	for _, alpha := range []float64{0.1, 0.05} {
		worst := 0.0
		for _, values := range [][3]float64{{0, 0.5, 1}, {0.5, 0, 1}, {0, 1.0 / 3, 1}, {0.02, 0, 1}, {0.3, 0.35, 0.9}} {
			for _, n := range []int{1, 2, 5, 12, 29, 60} {
				samples := everySample(values, n, alpha)
				for _, second := range chances {
					for _, third := range chances {
						tooHigh, tooLow := chanceOfMissing(samples, values, [3]float64{1 - second - third, second, third})
						worst = max(worst, tooHigh, tooLow)
					}
				}
			}
		}
		if t.Logf("at %v, an end is wrong at most %.2f%% of the time", alpha, 100*worst); worst > alpha/2 || worst < 0.9*alpha/2 {
			t.Errorf("want at most %v, and not much less", alpha/2)
		}
	}
}

// countedSample is how often each of three values occurs, in how many orders, and the interval.
type countedSample struct {
	counts [3]int
	orders float64
	Interval
}

func everySample(values [3]float64, n int, alpha float64) (samples []countedSample) {
	for first := range n + 1 {
		for second := range n - first + 1 {
			counts := [3]int{first, second, n - first - second}
			var xs []float64
			for i, count := range counts {
				xs = append(xs, slices.Repeat(values[i:i+1], count)...)
			}
			orders := combin.GeneralizedBinomial(float64(n), float64(first)) * combin.GeneralizedBinomial(float64(n-first), float64(second))
			samples = append(samples, countedSample{counts, orders, Gaffke(xs, alpha)})
		}
	}
	return samples
}

func chanceOfMissing(samples []countedSample, values, chances [3]float64) (tooHigh, tooLow float64) {
	mean := values[0]*chances[0] + values[1]*chances[1] + values[2]*chances[2]
	for _, s := range samples {
		chance := s.orders
		for i, count := range s.counts {
			chance *= math.Pow(chances[i], float64(count))
		}
		if s.Lower > mean {
			tooHigh += chance
		} else if s.Upper < mean {
			tooLow += chance
		}
	}
	return tooHigh, tooLow
}

var simulatedSamples = flag.Int("samples", 300, "the number of samples of each kind on which to try Gaffke's interval")

func TestGaffkeHoldsItsLevelOnSimulatedCases(t *testing.T) {
	// Each case has its own chance of a hit, from a beta distribution that gives an intraclass correlation of 0.6.
	threeSeeds := func(random *rand.Rand, n int, rate float64) (xs []float64) {
		const spread = 1/0.6 - 1
		chance := distuv.Beta{Alpha: spread * rate, Beta: spread * (1 - rate), Src: random}
		for range n {
			xs = append(xs, thirds(random, 1, chance.Rand())...)
		}
		return xs
	}
	for name, draw := range map[string]func(*rand.Rand, int, float64) []float64{"three seeds": threeSeeds, "skewed": skewed} {
		for _, n := range []int{20, 120, 1000} {
			for _, rate := range []float64{0.01, 0.3, 0.9} {
				random, covered, width, runs := rand.New(rand.NewPCG(7, 8)), 0.0, 0.0, float64(*simulatedSamples)
				for range *simulatedSamples {
					got := Gaffke(draw(random, n, rate), 0.05)
					if width += got.Upper - got.Lower; got.Lower <= rate && rate <= got.Upper {
						covered++
					}
				}
				t.Logf("%s, %d cases, a rate of %v: covered %.1f%%, mean width %.3f", name, n, rate, 100*covered/runs, width/runs)
				if standardError := math.Sqrt(0.95 * 0.05 / runs); covered/runs < 0.95-2*standardError {
					t.Error("want 95%")
				}
			}
		}
	}
}
