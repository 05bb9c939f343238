//go:build interop

package stats

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"testing"
)

func TestInteropDropsAndHolm(t *testing.T) {
	python := exec.Command("python3", "testdata/drops.py")
	python.Stderr = os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var references []struct {
		Differences, P, Holm []float64
		Stratum              Stratum
		SignFlip, Fisher     float64
	}
	if err := json.Unmarshal(output, &references); err != nil || len(references) == 0 {
		t.Fatalf("%v in %s", err, output)
	}
	for _, want := range references {
		if got := SignFlipDrop(want.Differences, 1); math.Abs(got-want.SignFlip) > 1e-12 {
			t.Errorf("sign flip of %v: got %v, want %v", want.Differences, got, want.SignFlip)
		}
		if got := FisherDrop([]Stratum{want.Stratum}); math.Abs(got-want.Fisher) > 1e-10 {
			t.Errorf("Fisher's test of %v: got %v, want %v", want.Stratum, got, want.Fisher)
		}
		for i, got := range Holm(want.P) {
			if math.Abs(got-want.Holm[i]) > 1e-12 {
				t.Errorf("Holm on %v: got %v at %d, want %v", want.P, got, i, want.Holm[i])
			}
		}
	}
}
