package stats

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sequenceOnGrid follows the definition in docs/methods.md term by term.
func sequenceOnGrid(xs []float64, alpha float64, steps int) Interval {
	found := Interval{Mean(xs), Mean(xs)}
	for step := range steps + 1 {
		m := float64(step) / float64(steps)
		up, down, variance, sum, squares := 1.0, 1.0, 0.25, 0.0, 0.0
		for i, x := range xs {
			t := float64(i + 1)
			stake := math.Sqrt(2 * math.Log(2/alpha) / (t * math.Log(1+t) * variance))
			up *= 1 + min(stake, 0.5/m)*(x-m)
			down *= 1 - min(stake, 0.5/(1-m))*(x-m)
			sum += x
			deviation := x - (0.5+sum)/(t+1)
			squares += deviation * deviation
			variance = (0.25 + squares) / (t + 1)
		}
		if max(up, down) < 2/alpha {
			found = Interval{min(found.Lower, m), max(found.Upper, m)}
		}
	}
	return found
}

func TestSequenceMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		xs, alpha := thirds(random, 1+random.IntN(150), random.Float64()), []float64{0.01, 0.05, 0.1}[random.IntN(3)]
		if got, want := Sequence(xs, alpha), sequenceOnGrid(xs, alpha, 1000); !near(got, want, 1e-3) {
			t.Errorf("%v at %v: got %v, want %v", xs, alpha, got, want)
		}
	}
}

func TestCaseOrderIsThatOfTheWholeHashes(t *testing.T) {
	for _, n := range []int{0, 1, 2, 255, 256, 5000} {
		ids := make([]string, n)
		for i := range ids {
			ids[i] = fmt.Sprint("case-", i)
		}
		var hashes [][]byte
		for _, i := range CaseOrder(ids) {
			hash := sha256.Sum256([]byte(ids[i]))
			hashes = append(hashes, hash[:])
		}
		if !slices.IsSortedFunc(hashes, bytes.Compare) || len(slices.CompactFunc(hashes, bytes.Equal)) != n {
			t.Errorf("%d ids are out of order, or not all there", n)
		}
	}
}
