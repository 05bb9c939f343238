package stats

import (
	"math"
	"testing"
)

// With no change in n cases, the bound is the share m of cases that could all have been missed: (1-m)^n = 0.05.
func TestCasesForMargin(t *testing.T) {
	for _, margin := range []float64{0.5, 0.2, 0.1, 0.05, 0.01} {
		want := int(math.Ceil(math.Log(0.05) / math.Log(1-margin)))
		if got := CasesForMargin(margin, 100_000); got != want {
			t.Errorf("a margin of %v takes %d cases, want %d", margin, got, want)
		}
	}
	if got := CasesForMargin(1e-9, 500); got != 500 {
		t.Errorf("past its limit the search gives %d", got)
	}
}
