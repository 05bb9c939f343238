package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHolm(t *testing.T) {
	// In rising order: 4 × 0.005, 3 × 0.01, 2 × 0.03, and then 0.04 raised to the one before.
	got, want := Holm([]float64{0.01, 0.04, 0.03, 0.005}), []float64{0.03, 0.06, 0.06, 0.02}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }) || Holm([]float64{0.9, 0.8})[1] != 1 {
		t.Errorf("got %v", got)
	}
}

func TestSignFlipDropMatchesEverySigning(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 300 {
		differences := make([]float64, 1+random.IntN(11))
		for i := range differences {
			if differences[i] = float64(random.IntN(4))/3 - float64(random.IntN(6))/5; round%3 == 0 {
				differences[i] = -random.Float64() + 0.3 // on no grid
			}
		}
		observed, hits := Mean(differences), 0
		for signs := range 1 << len(differences) {
			signed := slices.Clone(differences)
			for i := range signed {
				signed[i] *= float64(1 - 2*(signs>>i&1))
			}
			if Mean(signed) <= observed+1e-12 {
				hits++
			}
		}
		want := float64(hits) / float64(int(1)<<len(differences))
		if round%3 == 0 && observed > 0 {
			want = 1
		}
		if got := SignFlipDrop(differences, 1); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", differences, got, want)
		}
	}
}

func TestFisherDropMatchesEverySplit(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 100 {
		var strata []Stratum
		totals, observed := []int{0}, 0 // the hits after the change, for every way to split each stratum in two
		for range 1 + random.IntN(3) {
			n := 1 + random.IntN(3)
			s := Stratum{random.IntN(n + 1), random.IntN(n + 1), n}
			var next []int
			for after := range uint(1) << (2 * n) {
				if bits.OnesCount(after) == n {
					for _, total := range totals {
						next = append(next, total+bits.OnesCount(after&(1<<(s.Before+s.After)-1)))
					}
				}
			}
			strata, totals, observed = append(strata, s), next, observed+s.After
		}
		all := float64(len(totals))
		want := float64(len(slices.DeleteFunc(totals, func(total int) bool { return total > observed }))) / all
		if got := FisherDrop(strata); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", strata, got, want)
		}
	}
}
