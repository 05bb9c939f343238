package edit

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/likeness"
)

// Confusion is a wrong first decision that some cases of one tool get.
type Confusion struct {
	// Expected is "" for cases that expect no call, and Chosen is "" for a reply in place of a call.
	Expected, Chosen string
	// Cases are the ones that got it, and Weight is their number, each counted by how often it did.
	Cases  []*suite.Case
	Weight float64
}

// Proposer knows the tools as their owner wrote them, and the cases that edits may be drawn from.
type Proposer struct {
	// Prompts is what the model is told beside the tools. A tool that it names keeps its name.
	Prompts string
	// Prefixes are those that a client puts before its servers' names. They are not the owner's to change.
	Prefixes []string

	original []tool.Tool
	cases    map[string][]*suite.Case // by each tool that is right for them
	// uses counts the cases that hold each word: by tool, and under "" for all.
	uses map[string]map[string]int
	// defines counts the tools whose definitions hold each word.
	defines map[string]int
	nCases  int
}

// NewProposer takes only cases that no edit will be tested on.
func NewProposer(tools []tool.Tool, cases []*suite.Case) *Proposer {
	p := &Proposer{original: tools, cases: map[string][]*suite.Case{}, uses: map[string]map[string]int{"": {}}, defines: map[string]int{}, nCases: len(cases)}
	for _, t := range tools {
		for _, word := range likeness.SetOf(termsOf(t.Wording())) {
			p.defines[word]++
		}
	}
	for i, words := range topicsOf(cases, p.defines) {
		for _, name := range append(cases[i].FirstCalls().Tools(), "") {
			if p.cases[name] = append(p.cases[name], cases[i]); p.uses[name] == nil {
				p.uses[name] = map[string]int{}
			}
			for _, word := range words {
				p.uses[name][word]++
			}
		}
	}
	return p
}

// keywords lists the words that mark a tool's requests off from the others, the most telling first.
func (p *Proposer) keywords(name string) []string {
	const leastShare = 0.3 // of a word's cases that must be the tool's
	uses, does := p.uses[name], effect.Does(p.original[indexOf(p.original, name)])
	words := slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(word string) bool {
		return float64(uses[word]) < leastShare*float64(p.uses[""][word]) || overstates(does, word)
	})
	weight := func(word string) float64 {
		return float64(uses[word]) * math.Log(float64(1+p.nCases+len(p.original))/float64(1+p.uses[""][word]-uses[word]+p.defines[word]))
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(weight(b), weight(a)) })
	return words
}

// overstates is true of a verb that is graver than what the tool is known to do. A request may say "delete" and still start with a search.
func overstates(does effect.Action, word string) bool {
	action := effect.OfWord(word)
	return !effect.IsThing(word) && (action == effect.Removes && does != effect.Removes || action.Mutates() && does == effect.Reads)
}

// support holds the words that a tool's definition and its cases bear out.
func (p *Proposer) support(name string) likeness.Words {
	t := p.original[indexOf(p.original, name)]
	words, does := stemsOf(t.Wording()+" "+t.SentAs), effect.Does(t)
	for word := range p.uses[name] {
		if !overstates(does, word) {
			words = append(words, stemsOf(word)...)
		}
	}
	return likeness.SetOf(words)
}
