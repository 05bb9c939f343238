package stats

import (
	"math"
	"slices"
	"testing"
)

// inGroups makes a case of one trial from each value.
func inGroups(groups ...[]float64) (s Sample) {
	for i, values := range groups {
		for _, value := range values {
			s = append(s, Tally{Total: value, N: 1, OrderGroup: int64(i + 1)})
		}
	}
	return s
}

// tenEach makes groups of ten cases, with so many hits.
func tenEach(hits ...int) Sample {
	groups := make([][]float64, len(hits))
	for i, n := range hits {
		groups[i] = slices.Concat(slices.Repeat([]float64{1}, n), make([]float64, 10-n))
	}
	return inGroups(groups...)
}

// The values are from scipy: sem and ttest_1samp of the group means, and a jackknife written out for the unequal groups.
func TestGroupsThatDifferWidenTheInterval(t *testing.T) {
	equal := tenEach(9, 1, 4, 0, 7, 3, 10, 2)
	if got, want := equal.Bounds(Gaffke, 0.05), (Interval{0.16696032918241333, 0.7521646653161912}); !near(got, want, 1e-9) {
		t.Errorf("equal groups: got %v, want %v", got, want)
	}
	if got, want := equal.POverGroups(), 0.011416340387535329; math.Abs(got-want) > 1e-9 {
		t.Errorf("got p = %v, want %v", got, want)
	}
	unequal := inGroups([]float64{1, 1, 1, 0, 1, 1}, nil, []float64{0, 0, 1}, []float64{1, 0, 0, 0, 0, 0, 0, 1, 0, 0}, nil, []float64{1, 1}, []float64{0, 1, 1, 1})
	if got, want := unequal.Bounds(Gaffke, 0.05), (Interval{0.03892767506304297, 0.975058319352099}); !near(got, want, 1e-9) {
		t.Errorf("unequal and empty groups: got %v, want %v", got, want)
	}
}

func TestGroupsThatSayNothingLeaveTheInterval(t *testing.T) {
	for name, s := range map[string]Sample{
		"all alike":       tenEach(3, 3, 3, 3, 3, 3, 3, 3),
		"no hit":          tenEach(0, 0, 0, 0, 0, 0, 0, 0),
		"every hit":       tenEach(10, 10, 10),
		"one group":       tenEach(4),
		"one case each":   inGroups([]float64{1}, []float64{0}, []float64{1}),
		"cases with none": {{Total: 1, N: 1}, {N: 1}, {Total: 1, N: 3}},
	} {
		if got, want := s.Bounds(Gaffke, 0.05), Gaffke(s.Means(), 0.05); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestUnknownTrialsCountInTheirGroups(t *testing.T) {
	s := tenEach(5, 5, 5, 5, 5, 0, 0, 0)
	for i := 50; i < len(s); i++ {
		s[i].N, s[i].Unknown = 0, 1
	}
	want := Interval{tenEach(5, 5, 5, 5, 5, 0, 0, 0).Bounds(Gaffke, 0.05).Lower, tenEach(5, 5, 5, 5, 5, 10, 10, 10).Bounds(Gaffke, 0.05).Upper}
	if got := s.Bounds(Gaffke, 0.05); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADifferenceThatOneGroupMakesIsNotShown(t *testing.T) {
	drop := slices.Repeat([]float64{-1}, 15)
	s := inGroups(append(slices.Repeat([][]float64{make([]float64, 15)}, 7), drop)...)
	if overCases := GaffkeDifference(s.Means(), 0.05); overCases.Upper >= 0 {
		t.Fatalf("over cases alone it is %v, so this tests nothing", overCases)
	}
	if _, bounds := s.MeanDifference(0.05); bounds.Upper <= 0 || s.POverGroups() < 0.3 {
		t.Errorf("got %v and p = %v", bounds, s.POverGroups())
	}
	if p := inGroups(drop, drop, drop).POverGroups(); p > 1e-6 {
		t.Errorf("the same drop in every group has p = %v", p)
	}
}
