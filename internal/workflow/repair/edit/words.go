package edit

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/suite"
	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/tree"
)

//go:embed words.yaml
var wordFile []byte

var lists = tree.MustDecode[map[string]string](wordFile)

var (
	plain      = likeness.SetOf(strings.Fields(lists["plain"]))
	plainStems = likeness.SetOf(stemsOf(lists["plain"]))
	denials    = likeness.SetOf(strings.Fields(lists["denials"]))
	warnings   = likeness.SetOf(strings.Fields(lists["warnings"]))
	conditions = likeness.SetOf(strings.Fields(lists["conditions"]))
	promises   = likeness.SetOf(strings.Fields(lists["promises"]))
)

var termsOf = bm25.Terms

// stemsOf gives the words of a text without their endings, so that "booking" bears out "book".
func stemsOf(text string) []string {
	words := likeness.WordsOf(text)
	for i, word := range words {
		for _, ending := range []string{"ing", "ed", "ly", "e"} {
			if stem, has := strings.CutSuffix(word, ending); has && len(stem) >= 3 {
				words[i] = stem
				break
			}
		}
	}
	return words
}

// bare is a word as the lists spell it.
func bare(token string) string {
	return strings.ToLower(trimmed(token))
}

func trimmed(token string) string {
	return strings.TrimFunc(strings.ReplaceAll(token, "’", "'"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasAny reports whether a text holds a word of the list, by itself or as a part of an identifier.
func hasAny(text string, list likeness.Words) bool {
	return slices.ContainsFunc(strings.Fields(text), func(token string) bool { return list.Has(bare(token)) }) || slices.ContainsFunc(termsOf(text), list.Has)
}

var quotation = regexp.MustCompile("\"[^\"]*\"|“[^”]*”|`[^`]*`|\\B'[^']*'\\B")

// topicsOf gives, for each case, the words that say what its request is about. A description is published, so they leave out
// what may be a user's own data: quotations, names, passwords, values that the case asserts, and whatever is not a plain word.
func topicsOf(cases []*suite.Case, defined map[string]int) [][]string {
	lowerCase := map[string]bool{}
	for _, c := range cases {
		for token := range strings.FieldsSeq(c.Prompt) {
			lowerCase[trimmed(token)] = true
		}
	}
	// A capital marks a name, unless it is known that the word is an ordinary one.
	isOrdinary := func(written, word string) bool {
		return written == word || lowerCase[word] || defined[word] > 0 || effect.OfWord(word) != ""
	}
	topics := make([][]string, len(cases))
	for i, c := range cases {
		values, denied := likeness.SetOf(valuesOf(c)), false
		for token := range strings.FieldsSeq(quotation.ReplaceAllString(c.Prompt, " ")) {
			word := bare(token)
			if denied = denied || denials.Has(word); !denied && isTopic(word) && isOrdinary(trimmed(token), word) && !slices.ContainsFunc(termsOf(word), values.Has) {
				topics[i] = append(topics[i], word)
			}
			denied = denied && !strings.ContainsAny(token[len(token)-1:], ".,;:!?")
		}
		topics[i] = likeness.SetOf(topics[i])
	}
	return topics
}

var isAdverb = regexp.MustCompile(`(?:al|ful|ous|e|ing|ed|t|k)ly$`)

func isTopic(word string) bool {
	const shortest, longest = 3, 20
	length := utf8.RuneCountInString(word)
	return length >= shortest && length <= longest && !plain.Has(word) && !plain.Has(english.Singular(word)) && !english.IsFiller(word) && !promises.Has(word) && !isAdverb.MatchString(word) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) || english.IsUnspaced(r) })
}

func valuesOf(c *suite.Case) []string {
	words := termsOf(strings.Join(scrub.Credentials(c.Prompt), " "))
	for _, assertions := range c.Args {
		for _, assertion := range assertions {
			for _, value := range append([]tree.Raw{assertion.Equals}, assertion.OneOf...) {
				words = append(words, termsOf(string(value))...)
			}
		}
	}
	return words
}
