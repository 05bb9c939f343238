// Package stats holds the intervals and tests behind the results. Their unit is
// the case, because the trials of one case are correlated. The same input always
// gives the same output: all resampling is seeded.
package stats

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math/bits"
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

// SortedCases lists the case ids by their SHA-256. Sequence and the resampling depend on
// order, and this one has nothing to do with how a suite is named or sorted.
func SortedCases[V any](byCase map[string]V) []string {
	ids := slices.Collect(maps.Keys(byCase))
	sorted := make([]string, len(ids))
	for place, i := range CaseOrder(ids) {
		sorted[place] = ids[i]
	}
	return sorted
}

// CaseOrder lists the indexes of the ids in that order.
func CaseOrder(ids []string) []int {
	// Plain numbers sort fastest, so each is the start of a hash with its index in the last bits.
	indexBits := bits.Len(uint(len(ids)))
	hashes, keys := make([][sha256.Size]byte, len(ids)), make([]uint64, len(ids))
	for i, id := range ids {
		hashes[i] = sha256.Sum256([]byte(id))
		keys[i] = binary.BigEndian.Uint64(hashes[i][:])>>indexBits<<indexBits | uint64(i)
	}
	slices.Sort(keys)
	order := make([]int, len(ids))
	for place, key := range keys {
		order[place] = int(key & (1<<indexBits - 1))
		for at := place; at > 0 && keys[at-1]>>indexBits == key>>indexBits && bytes.Compare(hashes[order[at-1]][:], hashes[order[at]][:]) > 0; at-- {
			order[at-1], order[at] = order[at], order[at-1]
		}
	}
	return order
}
