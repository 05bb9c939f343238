package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// everyDeal is the share of all ways to pick each case's later values that add up to at least need.
func everyDeal(cases []History, need float64) float64 {
	if len(cases) == 0 {
		if need < 1e-9 {
			return 1
		}
		return 0
	}
	values, share, ways := slices.Concat(cases[0].Earlier, cases[0].Later), 0.0, 0.0
	for picked := range uint(1) << len(values) {
		if bits.OnesCount(picked) != len(cases[0].Later) {
			continue
		}
		sum := 0.0
		for i, value := range values {
			sum += value * float64(picked>>i&1)
		}
		share, ways = share+everyDeal(cases[1:], need-sum), ways+1
	}
	return share / ways
}

func TestShuffleRiseCountsEveryDeal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) (values []float64) {
		for range n {
			trials := 1 + random.IntN(6)
			values = append(values, float64(random.IntN(trials+1))/float64(trials))
		}
		return values
	}
	for range 300 {
		cases, observed := make([]History, 1+random.IntN(4)), 0.0
		for i := range cases {
			cases[i] = History{draw(1 + random.IntN(4)), draw(1 + random.IntN(2))}
			observed += Mean(cases[i].Later) * float64(len(cases[i].Later))
		}
		if got, want := ShuffleRise(cases, math.Inf(-1)), everyDeal(cases, observed); math.Abs(got-want) > 1e-12 {
			t.Fatalf("%v: got %v, want %v", cases, got, want)
		}
	}
}

// Twenty cases that each missed once in seven nights are likely enough all to hit tonight. Flipping signs gives 2⁻²⁰.
func TestShuffleRiseAllowsForSkew(t *testing.T) {
	cases := slices.Repeat([]History{{[]float64{0, 1, 1, 1, 1, 1, 1}, []float64{1}}}, 20)
	if got, want := ShuffleRise(cases, 0), math.Pow(7.0/8, 20); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShuffleRiseOfManyCasesIsNearTheExactOne(t *testing.T) {
	rise, fall := History{[]float64{0}, []float64{0.05}}, History{[]float64{0.05}, []float64{0}}
	cases := slices.Concat(slices.Repeat([]History{rise}, 1600), slices.Repeat([]History{fall}, 1400))
	differences := slices.Concat(slices.Repeat([]float64{-1}, 1600), slices.Repeat([]float64{1}, 1400))
	want := SignFlipDrop(differences, 1)
	if exact, normal := exactRise(cases), ShuffleRise(cases, 2); math.Abs(exact/want-1) > 1e-9 || math.Abs(normal/want-1) > 0.1 {
		t.Errorf("exact %v and normal %v, want %v", exact, normal, want)
	}
}
