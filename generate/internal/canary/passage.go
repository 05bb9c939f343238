package canary

import (
	"strings"
	"unicode"

	"toolcanary/internal/tool/english"
)

// passage is text reduced to its words, each between spaces, in lower case and
// without accents, so that a search finds whole words however they are written.
type passage string

func newPassage(text string) passage {
	runes := []rune(strings.ToLower(english.WithoutAccents(text)))
	var out strings.Builder
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai): // written without spaces
			out.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r), unicode.IsDigit(r), r == '.' && inNumber:
			out.WriteRune(r)
		case r == ',' && inNumber && groupsThousands(runes[i+1:]):
		default:
			out.WriteByte(' ')
		}
	}
	words := strings.Fields(out.String())
	for i, word := range words {
		if whole, fraction, _ := strings.Cut(word, "."); unicode.IsDigit(rune(word[0])) && strings.Trim(fraction, "0") == "" {
			words[i] = whole // 77.0 is 77
		}
	}
	return passage(" " + strings.Join(words, " ") + " ")
}

func groupsThousands(after []rune) bool {
	digits := 0
	for digits < len(after) && unicode.IsDigit(after[digits]) {
		digits++
	}
	return digits == 3
}

// holds reports whether the words of other occur in p, together and in order.
func (p passage) holds(other passage) bool {
	return strings.TrimSpace(string(other)) != "" && strings.Contains(string(p), string(other))
}
