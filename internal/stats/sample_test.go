package stats

import (
	"slices"
	"testing"
)

// span is a Bounder that shows which means it was given.
func span(xs []float64, _ float64) Interval { return Interval{Mean(xs), Mean(xs)} }

func TestUnknownTrialsMoveTheBoundsAndNotTheRate(t *testing.T) {
	s := Sample{{CaseID: "a", Total: 1, N: 2, Unknown: 2}, {CaseID: "b", Unknown: 1}}
	if got := *s.Rate(); got != 0.5 || s.Cases() != 1 || s.Trials() != 2 {
		t.Errorf("got a rate of %v over %d cases and %d trials", got, s.Cases(), s.Trials())
	}
	// As misses the means are 1/4 and 0, and as hits 3/4 and 1.
	if got, want := s.Bounds(span, 0.05), (Interval{0.125, 0.875}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if rate := s[1:].Rate(); rate != nil {
		t.Errorf("unknown trials alone give a rate of %v", *rate)
	}
}

func TestDifferencesTakeOnlyTheCasesThatBothSidesKnow(t *testing.T) {
	a := NewSample([]Tally{{CaseID: "a", Total: 1, N: 1}, {CaseID: "b", Total: 1, N: 4}, {CaseID: "c", Total: 1, N: 1}, {CaseID: "d", N: 1}})
	b := NewSample([]Tally{{CaseID: "c", Unknown: 1}, {CaseID: "b", Total: 3, N: 4}, {CaseID: "a", N: 2}})
	// The SHA-256 of b begins with 3e, and that of a with ca.
	if got, want := Differences(a, b), []float64{-0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnUnknownDifferenceMayBeAnythingFromMinusOneToOne(t *testing.T) {
	s := slices.Repeat(Sample{{Total: 0, N: 1, Unknown: 1}}, 400)
	if mean, got := s.MeanDifference(0.05); mean != 0 || got.Lower > -0.5 || got.Lower < -0.6 || got.Upper < 0.5 || got.Upper > 0.6 {
		t.Errorf("got %v, want a little wider than -0.5 to 0.5", got)
	}
}

func TestTheErrorOfProbabilitiesMovesTheBoundsAndNotTheRate(t *testing.T) {
	a := Sample{{CaseID: "a", Total: 1, N: 2, Measured: 2, Error: 0.25, Hits: 2}, {CaseID: "b", Total: 1, N: 1, Measured: 1, Error: 0.125, Hits: 1}}
	if got := a.Bounds(span, 0.05); got != (Interval{0.625, 0.8125}) || *a.Rate() != 0.75 || a.Hits() != 3 { // b cannot pass 1
		t.Errorf("got %v, a rate of %v and %d hits", got, *a.Rate(), a.Hits())
	}
	b := Sample{{CaseID: "a", Total: 0.5, N: 1, Measured: 1, Error: 0.125}, {CaseID: "b", Total: 0.5, N: 1, Measured: 1, Error: 0.125}}
	if got := a.Less(b).DifferenceBounds(span, 0.05); got != (Interval{0, 0.5}) {
		t.Errorf("the errors of both sides should add up, got %v", got)
	}
}
