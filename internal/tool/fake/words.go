package fake

import (
	"slices"
	"sync"
	"sync/atomic"

	"toolcanary/internal/util/bm25"
)

// maxSplitBytes bounds what is remembered, since a model can make up names without end.
const maxSplitBytes = 1 << 20

// The same names and descriptions are split for every call, so their words are remembered.
var (
	split      sync.Map
	splitBytes atomic.Int64
)

// words returns the words of a name or a text. Callers share the slice, and must not change it.
func words(text string) []string {
	if known, ok := split.Load(text); ok {
		return known.([]string)
	}
	terms := slices.Clip(bm25.Terms(text))
	if splitBytes.Add(int64(len(text))) < maxSplitBytes {
		split.Store(text, terms)
	}
	return terms
}
