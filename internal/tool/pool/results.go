package pool

import (
	"slices"
	"strings"

	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Sample is one call to a real tool, with what it gives back.
type Sample struct {
	Arguments tree.Raw `json:"arguments"`
	// Result is a string for text, and else the JSON that the tool returns.
	Result tree.Raw `json:"result"`
}

// Text is what the model reads.
func (s Sample) Text() string {
	if value := s.Result.Node(); value.Is(tree.String) {
		return value.Text
	}
	return string(s.Result)
}

// Samples are those of one real tool.
type Samples struct {
	Tool  string   `json:"tool"`
	Calls []Sample `json:"calls"`
	// Origin is set where a model was asked to write them.
	Origin Origin   `json:"origin,omitzero"`
	At     tree.Pos `json:"-"`
}

// SampleHashes has a hash for each tool that has written or recorded results.
func (p *Pool) SampleHashes() map[string]string {
	hashes := map[string]string{}
	add := func(kind string, all []Samples) {
		for _, samples := range all {
			if len(samples.Calls) > 0 {
				hashes[samples.Tool] = digest.Of(hashes[samples.Tool], kind, tree.Compact(samples.Calls))
			}
		}
	}
	add("written", p.Results)
	add("recorded", p.Recorded)
	return hashes
}

// SortKeys puts the keys of every object within n in order, so that equal values are spelled alike. It returns n.
func SortKeys(n *tree.Node) *tree.Node {
	slices.SortFunc(n.Fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	for _, field := range n.Fields {
		SortKeys(field.Value)
	}
	for _, item := range n.Items {
		SortKeys(item)
	}
	return n
}
