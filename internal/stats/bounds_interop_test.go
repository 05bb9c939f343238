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

func TestInteropScipyBounds(t *testing.T) {
	type count struct {
		Wins, N int
		Alpha   float64
	}
	var asked struct {
		Counts  []count
		Samples [][]float64
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 2, 7, 20, 100, 1000, 25_000, 1_000_000} {
		for _, alpha := range []float64{0.5, 0.05, 0.01, 1e-4} {
			for _, wins := range []int{0, 1, n / 5, n / 2, random.IntN(n), n - 1, n} {
				asked.Counts = append(asked.Counts, count{wins, n, alpha})
			}
		}
		asked.Samples = append(asked.Samples, thirds(random, min(n, 2000), 0.1), thirds(random, min(n, 2000), 0.6))
	}
	input, err := json.Marshal(asked)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command("python3", "testdata/bounds.py")
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want struct{ Bounds, Sequences []Interval }
	if err := json.Unmarshal(output, &want); err != nil || len(want.Bounds) != len(asked.Counts) || len(want.Sequences) != len(asked.Samples) {
		t.Fatalf("%v in %s", err, output)
	}
	worst := 0.0
	for i, c := range asked.Counts {
		got := Interval{LowerBound(c.Wins, c.N, c.Alpha), UpperBound(c.Wins, c.N, c.Alpha)}
		if !near(got, want.Bounds[i], 1e-9) {
			t.Errorf("%+v: got %v, want %v", c, got, want.Bounds[i])
		}
		worst = max(worst, math.Abs(got.Lower-want.Bounds[i].Lower), math.Abs(got.Upper-want.Bounds[i].Upper))
	}
	t.Logf("the largest difference over %d counts is %.1g", len(asked.Counts), worst)
	for i, xs := range asked.Samples {
		if got := Sequence(xs, 0.05); !near(got, want.Sequences[i], 1e-9) {
			t.Errorf("the sequence of %d values: got %v, want %v", len(xs), got, want.Sequences[i])
		}
	}
}
