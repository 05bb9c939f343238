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

// Stored bounds are compared between versions, so the shortcut may not move even their last bit.
func TestTheRoughCapitalChangesNoBound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		rate, alpha := []float64{0, 1, 0.01, random.Float64()}[random.IntN(4)], []float64{0.001, 0.05}[random.IntN(2)]
		xs := thirds(random, 1+random.IntN(1<<random.IntN(13)), rate)
		stakes, want := stakesFor(xs, alpha), 0.0
		for step := 0.5; step >= 0x1p-50; step /= 2 {
			if exactLogCapital(xs, stakes, want+step) >= math.Log(2/alpha) {
				want += step
			}
		}
		if got := lowestPlausible(xs, stakes, alpha); got != want {
			t.Errorf("%d cases at a rate of %v: got %v, want %v", len(xs), rate, got, want)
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
