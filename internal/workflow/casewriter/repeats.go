package casewriter

import (
	"slices"

	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/digest"
)

// requestSet tells a request that repeats one of its own: word for word, or nearly so for the same tool.
// Near repeats for different tools are minimal pairs, and are wanted.
type requestSet struct {
	hashes  map[string]bool
	byLabel map[string][]wording
}

// wording has all the words of a request, and those that are not its values, so that a new value alone makes no new request.
type wording struct{ all, own likeness.Words }

func newRequestSet() *requestSet {
	return &requestSet{hashes: map[string]bool{}, byLabel: map[string][]wording{}}
}

// hashOf is the same for texts that differ only in letter case, spacing and punctuation.
func hashOf(text string) string { return digest.Of(bm25.Terms(text)...) }

func (r request) wording() wording { return wording{likeness.SetOf(stems(r.prompt())), r.ownWords()} }

func (s *requestSet) add(requests ...request) {
	for _, r := range requests {
		s.hashes[hashOf(r.prompt())], s.byLabel[r.label] = true, append(s.byLabel[r.label], r.wording())
	}
}

func (s *requestSet) has(r request) bool {
	w := r.wording()
	return s.hashes[hashOf(r.prompt())] || slices.ContainsFunc(s.byLabel[r.label], func(other wording) bool {
		return max(likeness.Jaccard(w.all, other.all), likeness.Jaccard(w.own, other.own)) >= repeatShare
	})
}
