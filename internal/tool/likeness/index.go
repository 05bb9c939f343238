package likeness

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
)

const (
	// reach is the most tools that a search looks at through one word, so that its cost does not grow with the registry.
	reach = 256
	// shortlist is how many tools a search scores in full. In a registry no larger, every search is exact.
	shortlist = 128
)

// Index finds a tool's neighbours without comparing all pairs. Tools go by their place in the list that it was made from.
// Its answers do not depend on that list's order. It is safe for concurrent use.
type Index struct {
	Profiles []*Profile
	// shuffled lists the tools by a hash of their names, rank is each tool's place there, and holders lists by feature in that order.
	shuffled, rank []int
	holders        map[string][]int
}

// Neighbour is a tool of an index, with its likeness to the one that was asked about.
type Neighbour struct {
	Tool int
	Score
}

// NewIndex indexes tools.
func NewIndex(tools []tool.Tool) *Index {
	x := &Index{holders: map[string][]int{}, rank: make([]int, len(tools))}
	hashes := make([]uint64, len(tools))
	for i, t := range tools {
		x.Profiles, x.shuffled, hashes[i] = append(x.Profiles, ProfileOf(t)), append(x.shuffled, i), digest.Number(t.Name)
	}
	slices.SortStableFunc(x.shuffled, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
	for rank, i := range x.shuffled {
		x.rank[i] = rank
		for _, feature := range x.Profiles[i].features() {
			x.holders[feature] = append(x.holders[feature], i)
		}
	}
	return x
}

// features are what a tool is found by. Each part also counts whole, so that a copy is found even if all its words are common.
func (p *Profile) features() (features []string) {
	for i, part := range []Words{p.Name, p.Opening, p.Parameters} {
		mark := "nop"[i : i+1]
		for _, word := range part {
			features = append(features, mark+word)
		}
		if len(part) > 1 {
			features = append(features, mark+strings.Join(part, " "))
		}
	}
	return features
}

// Nearest returns up to k tools that have something in common with tool i, the most alike first.
func (x *Index) Nearest(i, k int) []Neighbour {
	candidates := x.shuffled
	if len(candidates) > shortlist {
		candidates = x.candidates(i)
	}
	found := slices.DeleteFunc(x.Rank(i, candidates), func(n Neighbour) bool { return n.Overall() == 0 })
	return slices.Clone(found[:min(k, len(found))])
}

// candidates lists the tools that share the rarest features with tool i.
func (x *Index) candidates(i int) []int {
	type candidate struct{ tool, weight int }
	const unit = 1 << 20
	var found []candidate
	place := map[int]int{}
	for _, feature := range x.Profiles[i].features() {
		holders := x.holders[feature]
		for _, other := range holders[:min(len(holders), reach)] {
			at, met := place[other]
			if !met {
				at, place[other], found = len(found), len(found), append(found, candidate{tool: other})
			}
			found[at].weight += unit / len(holders)
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(b.weight-a.weight, x.rank[a.tool]-x.rank[b.tool]) })
	tools := make([]int, min(len(found), shortlist))
	for n := range tools {
		tools[n] = found[n].tool
	}
	return tools
}

// Farthest returns up to k tools, the least like tool i first. In a large registry they come from a fixed sample.
func (x *Index) Farthest(i, k int) []Neighbour {
	found := x.Rank(i, x.shuffled[:min(len(x.shuffled), shortlist)])
	slices.Reverse(found)
	return slices.Clone(found[:min(k, len(found))])
}

// Rank orders some tools by their likeness to tool i, the most alike first, and leaves out i itself.
func (x *Index) Rank(i int, among []int) []Neighbour {
	found := make([]Neighbour, 0, len(among))
	for _, other := range among {
		if other != i {
			found = append(found, Neighbour{other, x.Profiles[i].Score(x.Profiles[other])})
		}
	}
	slices.SortFunc(found, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(b.Overall(), a.Overall()), x.rank[a.Tool]-x.rank[b.Tool])
	})
	return found
}
