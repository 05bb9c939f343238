package bm25

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Terms splits text into lower-case words, also inside snake_case and camelCase
// names. In scripts that are written without spaces, each character is a term.
func Terms(text string) []string {
	runes := []rune(norm.NFKC.String(text))
	var terms []string
	start := 0
	cut := func(end, next int) {
		if end > start {
			terms = append(terms, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case i > start && unicode.IsMark(r):
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			cut(i, i+1)
		case i > start && (unspaced(r) || unspaced(runes[start]) || startsWord(runes, i)):
			cut(i, i)
		}
	}
	cut(len(runes), 0)
	return terms
}

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// startsWord finds the capitals that part getUser and HTTPServer, but not URLs.
func startsWord(runes []rune, i int) bool {
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	lower := func(j int) bool { return j < len(runes) && unicode.IsLower(runes[j]) }
	return !unicode.IsUpper(runes[i-1]) || lower(i+1) && (runes[i+1] != 's' || lower(i+2))
}
