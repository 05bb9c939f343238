package page

import "testing"

func TestPoints(t *testing.T) {
	for difference, want := range map[float64]string{0: "0", 1e-16: "0", -1e-16: "0", 0.1: "+10.0", -0.0234: "−2.3", -0.0003: "−0.03", 0.0005: "+0.1", -1: "−100.0"} {
		if got := Points(&difference); got != want {
			t.Errorf("%v: got %q, want %q", difference, got, want)
		}
	}
	if got := Points(nil); got != Dash {
		t.Errorf("NULL: got %q", got)
	}
}
