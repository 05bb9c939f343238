package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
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
