// Package bm25 ranks short documents, such as tool definitions, against a query.
package bm25

import (
	"math"
	"slices"
)

const (
	k1 = 1.2  // how quickly repeats of a term stop adding to the score
	b  = 0.75 // how much a long document is marked down
)

// Index is a fixed list of documents. It is safe for concurrent use.
type Index struct {
	documents int
	postings  map[string][]posting
}

// posting is what one term adds to the score of one document.
type posting struct {
	document int
	weight   float64
}

// New indexes documents. The inverse document frequency is ln(1 + (N−n+½)/(n+½)),
// which stays positive for a term that most documents hold.
func New(documents []string) *Index {
	index := &Index{documents: len(documents), postings: map[string][]posting{}}
	lengths := make([]float64, len(documents))
	total := 0.0
	for document, text := range documents {
		for _, term := range Terms(text) {
			list := index.postings[term]
			if len(list) == 0 || list[len(list)-1].document != document {
				list = append(list, posting{document: document})
				index.postings[term] = list
			}
			list[len(list)-1].weight++ // a count, until it is weighed below
			lengths[document]++
		}
		total += lengths[document]
	}
	all := float64(len(documents))
	for _, list := range index.postings {
		holding := float64(len(list))
		idf := math.Log1p((all - holding + 0.5) / (holding + 0.5))
		for i, p := range list {
			list[i].weight = idf * p.weight * (k1 + 1) / (p.weight + k1*(1-b+b*lengths[p.document]*all/total))
		}
	}
	return index
}

// Scores returns each document's score. A term counts as often as the query repeats it.
func (x *Index) Scores(query string) []float64 {
	scores := make([]float64, x.documents)
	for _, term := range Terms(query) {
		for _, p := range x.postings[term] {
			scores[p.document] += p.weight
		}
	}
	return scores
}

// Best returns the first document with the highest score, or -1 if there are no documents.
func (x *Index) Best(query string) int {
	if x.documents == 0 {
		return -1
	}
	const rounding = 1e-12 // equal sums may differ in their last bits, from one processor to the next
	scores := x.Scores(query)
	tied := slices.Max(scores) * (1 - rounding)
	return slices.IndexFunc(scores, func(score float64) bool { return score >= tied })
}
