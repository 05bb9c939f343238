package fake

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/util/tree"
)

//go:embed lexicon.yaml
var lexiconFile []byte

// wordLists is lexicon.yaml, which explains each part.
type wordLists struct {
	NamedSubjects []string             `json:"named_subjects"`
	OtherSubjects []string             `json:"other_subjects"`
	Numbers       map[string]usualSpan `json:"numbers"`
	Texts         map[string][]string  `json:"texts"`
	Formats       map[string][]string  `json:"formats"`
	Negative      []string             `json:"negative"`
	Absent        []string             `json:"absent"`
	Modes         []string             `json:"modes"`
	subjects      map[string]bool      // true for the named ones
}

type usualSpan struct {
	From     int `json:"from"`
	To       int `json:"to"`
	Decimals int `json:"decimals"`
}

var lexicon = sync.OnceValue(func() *wordLists {
	lists := tree.MustDecode[wordLists](lexiconFile)
	lists.subjects = perWord(map[string]bool{strings.Join(lists.NamedSubjects, " "): true, strings.Join(lists.OtherSubjects, " "): false})
	lists.Numbers, lists.Texts, lists.Formats = perWord(lists.Numbers), perWord(lists.Texts), perWord(lists.Formats)
	return &lists
})

// perWord gives each word of a key such as "city town" its own entry.
func perWord[T any](grouped map[string]T) map[string]T {
	entries := map[string]T{}
	for group, value := range grouped {
		for word := range strings.FieldsSeq(group) {
			if _, twice := entries[word]; twice {
				panic("lexicon.yaml: two entries for " + word)
			}
			entries[word] = value
		}
	}
	return entries
}

func mentions(name string, anyOf []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(anyOf, word) })
}

func singular(word string) string {
	for _, ending := range [][2]string{
		{"ies", "y"}, {"ches", "ch"}, {"sses", "ss"}, {"xes", "x"}, {"criteria", "criterion"}, {"children", "child"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
	} {
		if stem, ends := strings.CutSuffix(word, ending[0]); ends && stem+ending[1] != "" {
			return stem + ending[1]
		}
	}
	return word
}

// lookUp finds the entry for a name: for all of it, else for its last word that has one.
func lookUp[T any](entries map[string]T, parts []string) (word string, found bool) {
	for _, part := range slices.Backward(append(slices.Clip(parts), strings.Join(parts, "_"))) {
		for _, word := range []string{part, singular(part)} {
			if _, found := entries[word]; found {
				return word, true
			}
		}
	}
	return "", false
}

func templatesFor(name, subject string) []string {
	texts, parts := lexicon().Texts, words(name)
	if last := len(parts) - 1; last >= 0 && singular(parts[last]) == "name" {
		// The name of a branch is a branch, whether it is called branch_name or only name.
		if _, exact := texts[strings.Join(parts, "_")]; last > 0 && !exact {
			parts = parts[:last]
		} else if last == 0 && lexicon().subjects[subject] && texts[subject] != nil {
			return texts[subject]
		}
	}
	word, _ := lookUp(texts, parts)
	return texts[cmp.Or(word, "name")]
}

func usualRange(name string) usualSpan {
	word, _ := lookUp(lexicon().Numbers, words(name))
	return lexicon().Numbers[cmp.Or(word, "count")]
}

// isNumeric reports whether a field of no stated type should hold a number.
func isNumeric(name string) bool {
	parts := words(name)
	if len(parts) == 0 {
		return false
	}
	_, numeric := lexicon().Numbers[parts[len(parts)-1]]
	return numeric
}

// recordNoun is the kind of record that the words name, or "".
func recordNoun(parts []string) string {
	noun, _ := lookUp(lexicon().subjects, parts)
	return noun
}
