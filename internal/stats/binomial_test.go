package stats

import (
	"math"
	"testing"
)

func TestBoundsMatchKnownValues(t *testing.T) {
	for _, c := range []struct {
		wins, n int
		want    Interval
	}{
		{0, 100, Interval{0, 0.029513}},
		{200, 1000, Interval{0.179368, 0.221951}},
		{59, 59, Interval{math.Pow(0.05, 1.0/59), 1}},
		{0, 0, Interval{0, 1}},
	} {
		if got := (Interval{LowerBound(c.wins, c.n, 0.05), UpperBound(c.wins, c.n, 0.05)}); !near(got, c.want, 5e-7) {
			t.Errorf("%d of %d: got %v, want %v", c.wins, c.n, got, c.want)
		}
	}
}

func TestTrialsForWidthHoldsForEveryOutcome(t *testing.T) {
	for _, width := range []float64{0.5, 0.2, 0.1} {
		widest := func(n int) (most float64) {
			for wins := range n + 1 {
				most = max(most, UpperBound(wins, n, 0.05)-LowerBound(wins, n, 0.05))
			}
			return most
		}
		n := TrialsForWidth(width, 0.05)
		if widest(n) > width || widest(n-1) <= width {
			t.Errorf("width %v: %d trials give %v, and one fewer %v", width, n, widest(n), widest(n-1))
		}
		if early := SequenceTrialsForWidth(width, 0.05); early <= n {
			t.Errorf("width %v: the sequence takes %d trials, no more than the %d of a fixed size", width, early, n)
		}
	}
}
