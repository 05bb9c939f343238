// Package stats holds the intervals and tests behind the results. Their unit is
// the case, because the trials of one case are correlated. The same input always
// gives the same output: all resampling is seeded.
package stats

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// Interval is a range of plausible values for a mean.
type Interval struct{ Lower, Upper float64 }

// Mean is the arithmetic mean of xs, which must not be empty.
func Mean(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += x
	}
	return sum / float64(len(xs))
}

// InCaseOrder lists the values by the SHA-256 of their case ids. Betting depends
// on order, and this one has nothing to do with how a suite is named or sorted.
func InCaseOrder(byCase map[string]float64) []float64 {
	values := make([]float64, 0, len(byCase))
	for _, id := range SortedCases(byCase) {
		values = append(values, byCase[id])
	}
	return values
}

// SortedCases lists the case ids in that order.
func SortedCases[V any](byCase map[string]V) []string {
	type hashed struct {
		hash [sha256.Size]byte
		id   string
	}
	cases := make([]hashed, 0, len(byCase))
	for id := range byCase {
		cases = append(cases, hashed{sha256.Sum256([]byte(id)), id})
	}
	slices.SortFunc(cases, func(a, b hashed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.id
	}
	return ids
}
