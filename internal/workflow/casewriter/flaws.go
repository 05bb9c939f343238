package casewriter

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/tree"
)

const (
	// A request echoes a description if it has echoRun of its words in a row, or echoShare of the words of its first sentence.
	echoRun, echoShare = 4, 0.75
	// Two requests for one tool that share repeatShare of their words are one, and a pair must share pairShare.
	repeatShare, pairShare = 0.8, 0.3
)

// flaw says what rules alone find wrong with a request or a pair, and is "" if they find nothing.
func (c *catalogue) flaw(j job, together []request) reason {
	inView := slices.Concat(j.tools, c.inView(j))
	for _, r := range together {
		if slices.ContainsFunc(inView, func(i int) bool { return mentions(r.prompt(), c.all[i].Name) }) {
			return namesTool
		}
		if r.tool < 0 {
			continue
		}
		if isEcho(r, c.all[r.tool].Description) {
			return echoes
		}
		if why := valueFlaw(r, c.all[r.tool], j.withheld); why != "" {
			return why
		}
	}
	if j.kind != pair {
		return ""
	}
	if first, second := together[0].text, together[1].text; hashOf(first) == hashOf(second) {
		return repeated
	} else if likeness.Jaccard(likeness.SetOf(bm25.Terms(first)), likeness.SetOf(bm25.Terms(second))) < pairShare {
		return notMinimal
	}
	return ""
}

// mentions finds a name such as git_log or getUser. A name of one word, such as search, is also a word that people use.
func mentions(text, name string) bool {
	return len(english.SplitWords(name)) > 1 && strings.Contains(strings.ToLower(text), strings.ToLower(name))
}

// stems lists the words that carry a text's meaning. Unlike likeness.WordsOf it folds no synonyms, since those are what is wanted.
func stems(text string) []string {
	words := slices.DeleteFunc(bm25.Terms(text), func(word string) bool { return english.IsFiller(word) || word == "please" })
	for i, word := range words {
		words[i] = cmp.Or(english.Singular(word), word)
	}
	return words
}

// ownWords are a request's stems without those of its values.
func (r request) ownWords() likeness.Words {
	var values []string
	eachValue(r.arguments, nil, func(value, _ *tree.Node) { values = append(values, stems(value.Text)...) })
	return slices.DeleteFunc(likeness.SetOf(stems(r.text)), likeness.SetOf(values).Has)
}

func isEcho(r request, description string) bool {
	said, source := stems(r.text), stems(description)
	run := echoRun
	if strings.ContainsFunc(description, english.IsUnspaced) {
		run *= 2 // there each character counts as a word
	}
	spaced := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	for i, whole := 0, spaced(source); i+run <= len(said); i++ {
		if strings.Contains(whole, spaced(said[i:i+run])) {
			return true
		}
	}
	_, first := english.Opening(description)
	// No request can avoid the words of "Delete a file.", so there it is enough to add a word of its own.
	if opening := likeness.SetOf(stems(first)); len(opening) >= run-1 && float64(opening.Shared(likeness.SetOf(said))) >= echoShare*float64(len(opening)) {
		return true
	}
	own := r.ownWords()
	return len(own) > 0 && own.Within(likeness.SetOf(source))
}
