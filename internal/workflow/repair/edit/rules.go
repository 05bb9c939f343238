package edit

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
)

// rule proposes one edit for a confusion. It returns "" for the tool where it has none.
type rule struct {
	name    string
	kind    Kind
	propose func(p *Proposer, current []tool.Tool, c Confusion) (tool, text string)
}

var rules = []rule{
	{"recurring keywords", Description, addKeywords(8, 2)},
	{"many keywords", Description, addKeywords(20, 1)},
	{"a pointer to the right tool", Description, pointAway},
	{"an example request", Description, addExample},
	{"no boasts", Description, stripBoasts},
	{"a keyword in the name", Name, extendName},
	{"the right tool first", Order, func(_ *Proposer, _ []tool.Tool, c Confusion) (_, _ string) { return c.Expected, First }},
	{"the wrong tool last", Order, func(_ *Proposer, _ []tool.Tool, c Confusion) (_, _ string) { return c.Chosen, Last }},
}

// ByRules proposes edits of the current tools for one confusion. No rule can tell what a parameter means, so none edits one.
func (p *Proposer) ByRules(current []tool.Tool, c Confusion) (edits []Edit) {
	for _, r := range rules {
		if name, text := r.propose(p, current, c); name != "" {
			edits = append(edits, Edit{Kind: r.kind, Tool: name, Text: text, Source: r.name})
		}
	}
	return edits
}

const keywordLabel = "Keywords: "

// addKeywords lists the words that at least some of the tool's requests have. A list that an earlier edit added grows.
func addKeywords(most, fewestUses int) func(*Proposer, []tool.Tool, Confusion) (_, _ string) {
	return func(p *Proposer, current []tool.Tool, c Confusion) (_, _ string) {
		if c.Expected == "" {
			return "", ""
		}
		description := current[indexOf(current, c.Expected)].Description
		head, rest, grows := strings.Cut(description, keywordLabel)
		earlier, tail, _ := strings.Cut(rest, ".")
		words := slices.DeleteFunc(without(p.keywords(c.Expected), earlier), func(word string) bool { return p.uses[c.Expected][word] < fewestUses })
		list := strings.Join(words[:min(most, len(words))], ", ")
		switch {
		case list == "":
			return "", ""
		case grows:
			return c.Expected, head + keywordLabel + earlier + ", " + list + "." + tail
		}
		return c.Expected, appended(description, keywordLabel+list+".")
	}
}

// pointAway has the tool that was wrongly chosen name the right one.
func pointAway(p *Proposer, current []tool.Tool, c Confusion) (_, _ string) {
	const most = 3
	if c.Expected == "" || c.Chosen == "" {
		return "", ""
	}
	right, wrong := current[indexOf(current, c.Expected)], current[indexOf(current, c.Chosen)]
	words := slices.DeleteFunc(without(p.keywords(right.Name), wrong.Wording()), func(word string) bool { return p.uses[wrong.Name][word] > 0 })
	if len(words) == 0 || mentions(wrong.Description, shownName(right)) {
		return "", ""
	}
	topics := strings.Join(words[:min(most, len(words))], ", ")
	return wrong.Name, appended(wrong.Description, "For requests about "+topics+", use "+shownName(right)+" instead.")
}

// addExample quotes the shortest failing request that holds nothing but plain words and topics.
func addExample(p *Proposer, current []tool.Tool, c Confusion) (_, _ string) {
	const label, longest = "Example request: ", 140
	if c.Expected == "" {
		return "", ""
	}
	t, support := current[indexOf(current, c.Expected)], p.support(c.Expected)
	fit := slices.DeleteFunc(slices.Clone(c.Cases), func(one *suite.Case) bool {
		return len(one.Prompt) > longest || one.Messages != nil || len(english.Sentences(one.Prompt)) > 1 || unsupported(one.Prompt, support) != ""
	})
	if len(fit) == 0 || strings.Contains(t.Description, label) {
		return "", ""
	}
	shortest := slices.MinFunc(fit, func(a, b *suite.Case) int { return cmp.Compare(len(a.Prompt), len(b.Prompt)) })
	return t.Name, appended(t.Description, label+english.Closed(strings.TrimSpace(shortest.Prompt)))
}

func stripBoasts(_ *Proposer, current []tool.Tool, c Confusion) (_, _ string) {
	if c.Chosen == "" {
		return "", ""
	}
	return c.Chosen, english.StripBoasts(current[indexOf(current, c.Chosen)].Description)
}

// extendName ends the right tool's name with its most telling keyword, in the name's own style.
func extendName(p *Proposer, current []tool.Tool, c Confusion) (_, _ string) {
	if c.Expected == "" {
		return "", ""
	}
	name := shownName(current[indexOf(current, c.Expected)])
	stems := stemsOf(name)
	words := slices.DeleteFunc(p.keywords(c.Expected), func(word string) bool {
		return slices.ContainsFunc(stemsOf(word), func(stem string) bool { return slices.Contains(stems, stem) })
	})
	switch {
	case len(words) == 0:
		return "", ""
	case strings.Contains(name, "_") || name == strings.ToLower(name) && !strings.Contains(name, "-"):
		return c.Expected, name + "_" + words[0]
	case strings.Contains(name, "-"):
		return c.Expected, name + "-" + words[0]
	}
	return c.Expected, name + english.Capitalize(words[0])
}

// without drops the words that a text has.
func without(words []string, text string) []string {
	has := termsOf(text)
	return slices.DeleteFunc(words, func(word string) bool {
		return !slices.ContainsFunc(termsOf(word), func(term string) bool { return !slices.Contains(has, term) })
	})
}

// appended puts a sentence after a text, and on a line of its own where the text has several.
func appended(text, sentence string) string {
	if text = strings.TrimSpace(text); strings.Contains(text, "\n") {
		return text + "\n" + sentence
	}
	return strings.TrimSpace(english.Closed(text) + " " + sentence)
}

// NSources is the most values that Edit.Source has among the edits of text.
var NSources = 1 + len(slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return r.kind.IsCostly() }))
