// Package english knows enough English to take the names and descriptions of tools apart.
package english

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolcanary/internal/util/tree"
)

//go:embed words.yaml
var wordFile []byte

var english = tree.MustDecode[struct {
	Namespaces []string `json:"namespaces"`
	Articles   []string `json:"articles"`
	Links      []string `json:"links"`
}](wordFile)

// IsNamespace reports whether word is known to lead names as their namespace.
func IsNamespace(word string) bool { return slices.Contains(english.Namespaces, strings.ToLower(word)) }

// IsArticle reports whether word carries no subject.
func IsArticle(word string) bool { return slices.Contains(english.Articles, strings.ToLower(word)) }

// IsLink reports whether word ends a noun phrase.
func IsLink(word string) bool { return slices.Contains(english.Links, strings.ToLower(word)) }

// IsFiller reports whether word is an article or a link.
func IsFiller(word string) bool { return IsArticle(word) || IsLink(word) }

// Capitalize raises the first letter.
func Capitalize(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + text[len(string(first)):]
	}
	return ""
}

// StartsUpper reports whether text begins with A to Z.
func StartsUpper(text string) bool {
	return text != "" && text[0] >= 'A' && text[0] <= 'Z'
}

// plainLetters respells the Latin letters that Unicode does not take apart into a letter and an accent.
var plainLetters = strings.NewReplacer(strings.Fields(
	"ø o Ø O æ ae Æ Ae œ oe Œ Oe ß ss ẞ SS ł l Ł L đ d Đ D ð d Ð D þ th Þ Th ħ h Ħ H ŧ t Ŧ T ŋ n Ŋ N ı i ĳ ij Ĳ IJ ə e Ə E")...)

// WithoutAccents respells Latin letters in ASCII.
func WithoutAccents(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

// Singular is rough, and serves only to compare words.
func Singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	for _, ending := range []string{"ches", "shes", "sses", "xes"} {
		if strings.HasSuffix(word, ending) {
			return strings.TrimSuffix(word, "es")
		}
	}
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// Listed joins items as "a, b and c".
func Listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// ListedUpTo is Listed for the first few items, and a count of the rest: "a, b and 3 more".
func ListedUpTo(most int, items []string) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprint(len(items)-most, " more"))
	}
	return Listed(items)
}
