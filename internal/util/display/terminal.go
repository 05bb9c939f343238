// Package display prepares text for people: it keeps text from users, tools and models
// from acting on a terminal, and joins the sentences of a warning.
package display

import (
	"strconv"
	"strings"
	"unicode"
)

// Block spells out control characters and direction overrides, and keeps newlines and tabs.
func Block(text string) string {
	return escape(text, func(r rune) bool { return r == '\n' || r == '\t' })
}

// Line is Block for text that must stay on one line.
func Line(text string) string {
	return escape(text, func(rune) bool { return false })
}

// ShellWord quotes a word of a command that a user may paste, if a shell would read anything into it.
func ShellWord(word string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./:@%+,-", r)
	}
	if word != "" && !strings.ContainsFunc(word, isSpecial) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	seen, cut := 0, 0
	for i := range text {
		if seen++; seen == limit {
			cut = i
		} else if seen > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// AroundFirstDifference shortens two texts to the place where they first differ.
func AroundFirstDifference(a, b string) (string, string) {
	const lead, length = 40, 120
	x, y := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(x), len(y)) && x[shared] == y[shared] {
		shared++
	}
	if shared > lead {
		a, b = "…"+string(x[shared-lead:]), "…"+string(y[shared-lead:])
	}
	return Shorten(a, length), Shorten(b, length)
}

func escape(text string, keep func(rune) bool) string {
	plain := 0
	for plain < len(text) && ' ' <= text[plain] && text[plain] <= '~' {
		plain++
	}
	if plain == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(text[:plain])
	for _, r := range text[plain:] {
		if !keep(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
