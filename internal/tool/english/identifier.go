package english

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Word matches a word of an identifier.
var Word = regexp.MustCompile(`[A-Za-z0-9]+`)

// SplitWords returns the words of an identifier in any style.
func SplitWords(identifier string) []string {
	runs := strings.FieldsFunc(WithoutAccents(identifier), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words := make([]string, 0, len(runs))
	for _, run := range runs {
		isLower := func(i int) bool { return i < len(run) && unicode.IsLower(rune(run[i])) }
		start := 0
		for i := 1; i < len(run); i++ {
			// A capital starts a word, but after another only if two small letters follow: HTTPServer, listIDs.
			if StartsUpper(run[i:]) && (!StartsUpper(run[i-1:]) || isLower(i+1) && isLower(i+2)) {
				words, start = append(words, run[start:i]), i
			}
		}
		words = append(words, run[start:])
	}
	return words
}

// LowerWords is SplitWords in lower case.
func LowerWords(identifier string) []string {
	words := SplitWords(identifier)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// LastWord is the last word of an identifier, in lower case, or "" if it has none.
func LastWord(identifier string) string {
	if words := LowerWords(identifier); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

// EndsIn reports whether the last word of an identifier is one of words, which are in lower case.
func EndsIn(identifier string, words ...string) bool {
	last := LastWord(identifier)
	return last != "" && slices.Contains(words, last)
}
