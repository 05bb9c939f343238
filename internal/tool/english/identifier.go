package english

import (
	"regexp"
	"strings"
	"unicode"
)

// Word matches a word of an identifier.
var Word = regexp.MustCompile(`[A-Za-z0-9]+`)

var (
	hump    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronym = regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
)

// SplitWords returns the words of an identifier in any style.
func SplitWords(identifier string) []string {
	parted := WithoutAccents(identifier)
	if parted != strings.ToLower(parted) {
		parted = acronym.ReplaceAllString(hump.ReplaceAllString(parted, "$1 $2"), "$1 $2")
	}
	return strings.FieldsFunc(parted, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// LowerWords is SplitWords in lower case.
func LowerWords(identifier string) []string {
	words := SplitWords(identifier)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}
