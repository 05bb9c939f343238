package canary

import (
	"embed"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolcanary/internal/doc"
)

//go:embed words
var wordFiles embed.FS

func loadWords[T any](file string) T {
	var into T
	content, err := wordFiles.ReadFile("words/" + file)
	if err != nil {
		panic(err)
	}
	root, err := doc.Parse(file, content)
	if err == nil {
		err = doc.Decode(root, &into)
	}
	if err != nil {
		panic(err) // only a broken build can get here
	}
	return into
}

// synonyms maps words to their replacements, best first.
type synonyms map[string][]string

var english = loadWords[struct {
	Nouns      []string          `json:"nouns"`
	Agents     map[string]string `json:"agents"`
	Namespaces []string          `json:"namespaces"`
	Articles   []string          `json:"articles"`
	Links      []string          `json:"links"`
	Swaps      synonyms          `json:"swaps"`
	Parameters synonyms          `json:"parameters"`
}]("prose.yaml")

func isArticle(word string) bool { return slices.Contains(english.Articles, strings.ToLower(word)) }
func isLink(word string) bool    { return slices.Contains(english.Links, strings.ToLower(word)) }
func isFiller(word string) bool  { return isArticle(word) || isLink(word) }

func capitalize(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + text[len(string(first)):]
	}
	return ""
}

func startsUpper(text string) bool {
	return text != "" && text[0] >= 'A' && text[0] <= 'Z'
}

// plainLetters respells the Latin letters that Unicode does not take apart into a letter and an accent.
var plainLetters = strings.NewReplacer(strings.Fields(
	"ø o Ø O æ ae Æ Ae œ oe Œ Oe ß ss ẞ SS ł l Ł L đ d Đ D ð d Ð D þ th Þ Th ħ h Ħ H ŧ t Ŧ T ŋ n Ŋ N ı i ĳ ij Ĳ IJ ə e Ə E")...)

func withoutAccents(text string) string {
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

// singular is rough, and serves only to compare words.
func singular(word string) string {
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

// listed joins items as "a, b and c".
func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
