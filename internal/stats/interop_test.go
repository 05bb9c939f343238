//go:build interop

package stats

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
)

func TestInteropScipy(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var pairs [][2][]float64
	for _, n := range []int{6, 9, 12, 14, 40, 120, 120, 300} {
		pairs = append(pairs, [2][]float64{thirds(random, n, 0.4), thirds(random, n, 0.33)})
	}
	input, err := json.Marshal(pairs)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command("python3", "testdata/reference.py")
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var references []struct {
		Gaffke, Bootstrap Interval
		P                 float64
	}
	if err := json.Unmarshal(output, &references); err != nil || len(references) != len(pairs) {
		t.Fatalf("%v in %s", err, output)
	}
	for i, want := range references {
		xs, n := pairs[i][0], float64(len(pairs[i][0]))
		accuracy := 1e-9
		if n > 255 {
			accuracy = 1e-5 // the saddlepoint's
		}
		if got := Gaffke(xs, 0.05); !near(got, want.Gaffke, accuracy) {
			t.Errorf("Gaffke on %v cases: got %v, want %v", n, got, want.Gaffke)
		}
		// One step of the mean's grid, and the error of resampling.
		if got := Bootstrap(xs, 0.05, 1); !near(got, want.Bootstrap, 1/(3*n)+0.03*(want.Bootstrap.Upper-want.Bootstrap.Lower)) {
			t.Errorf("bootstrap of %v cases: got %v, want %v", n, got, want.Bootstrap)
		}
		differences, tolerance := make([]float64, len(xs)), 1e-12
		for j, y := range pairs[i][1] {
			differences[j] = xs[j] - y
		}
		if n > 14 {
			tolerance = 0.06*math.Sqrt(want.P) + 3e-4
		}
		if got := SignFlip(differences, 1); math.Abs(got-want.P) > tolerance {
			t.Errorf("sign flip of %v cases: got %v, want %v", n, got, want.P)
		}
	}
}
