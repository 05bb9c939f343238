package effect

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
)

// senses are the objects that tell whether a verb reads or changes: to open a file, or to open an account.
type senses struct {
	Reads   []string `json:"reads"`
	Changes []string `json:"changes"`
	// Otherwise is "" where the verb alone tells nothing.
	Otherwise Action `json:"otherwise"`
}

// before gives v the sense that the words after it call for. A sign of change counts anywhere among them,
// and one of reading only in the verb's own object, since a change that passes for a read does more harm.
func (v Verb) before(rest []string) Verb {
	known, hasSenses := more().Senses[v.Base]
	if !hasSenses {
		return v
	}
	words := english.LowerWords(strings.Join(rest, " "))
	has := func(signs, words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(signs, english.Singular(word)) })
	}
	object := words[:cmp.Or(slices.IndexFunc(words, english.IsLink)+1, len(words))]
	switch {
	case has(known.Changes, words) || goesOnToChange(words):
		v.Action = Changes
	case has(known.Reads, object):
		v.Action = Reads
	default:
		v.Action = known.Otherwise
	}
	return v
}

// goesOnToChange is true of "a file and overwrites it".
func goesOnToChange(words []string) bool {
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"and", "or", "then", "to"}, words[i-1]) && OfWord(words[i]).Mutates() {
			return true
		}
	}
	return false
}
