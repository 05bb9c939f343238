// Package effect knows what the verb of a tool does to the world.
package effect

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

// Action is what a verb does to the world: a heading of verbs.yaml.
type Action string

// The actions.
const (
	Reads   Action = "reads"
	Changes Action = "changes"
	Removes Action = "removes"
)

// Verb is a known verb, with the replacements that keep its meaning, best first.
type Verb struct {
	Base     string
	Action   Action
	Synonyms []string
}

// Width is the number of words in the verb.
func (v Verb) Width() int { return strings.Count(v.Base, " ") + 1 }

var (
	//go:embed verbs.yaml
	verbFile []byte
	//go:embed more.yaml
	moreFile []byte
)

var verbs = sync.OnceValue(func() map[string]Verb {
	all := map[string]Verb{}
	for does, table := range tree.MustDecode[map[Action]map[string][]string](verbFile) {
		for base, others := range table {
			all[base] = Verb{Base: base, Action: does, Synonyms: others}
		}
	}
	return all
})

type moreWords struct {
	Nouns     []string          `json:"nouns"`
	Vague     []string          `json:"vague"`
	Things    []string          `json:"things"`
	Leads     []string          `json:"leads"`
	Inquiries []string          `json:"inquiries"`
	Reads     []string          `json:"reads"`
	Changes   []string          `json:"changes"`
	Removes   []string          `json:"removes"`
	Senses    map[string]senses `json:"senses"`
}

var more = sync.OnceValue(func() moreWords { return tree.MustDecode[moreWords](moreFile) })

// Lookup finds a verb by its bare form.
func Lookup(base string) (Verb, bool) {
	v, ok := verbs()[base]
	return v, ok
}

// After one of these, a word is a noun ("list of") or part of a verb with another meaning ("check out").
var notAfterVerb = []string{"of", "operations", "actions", "results", "up", "out", "off", "down"}

// At finds the verb, bare or in the third person, that words begin with.
func At(words []string) (Verb, bool) {
	if len(words) == 0 {
		return Verb{}, false
	}
	first := english.Singular(strings.ToLower(strings.TrimSuffix(words[0], ".")))
	if len(words) > 1 {
		second := strings.ToLower(words[1])
		if v, ok := verbs()[first+" "+second]; ok {
			return v, true
		}
		if slices.Contains(notAfterVerb, second) {
			return Verb{}, false
		}
	}
	v, ok := verbs()[first]
	return v.before(words[1:]), ok
}

// IsCoordinated reports whether the verb that words begin with is the first of a list, as in "create or update".
// Such verbs are chosen to contrast, and a synonym for one spoils that.
func (v Verb) IsCoordinated(words []string) bool {
	return len(words) > v.Width() && slices.Contains([]string{"and", "or", "and/or", "&", "/"}, strings.ToLower(words[v.Width()]))
}

// In finds the verb of a tool's name, which may come first (get_issue),
// last (issue_read) or after a namespace (acme_get_issue). at is -1 if it has none.
func In(words []string) (found Verb, at int) {
	at = -1
	for _, i := range []int{0, len(words) - 1, 1} {
		if i < 0 || i >= len(words) || at == 0 && i != len(words)-1 { // list_open_issues is not about opening
			continue
		}
		v, ok := At(words[i:])
		if !ok || !strings.HasPrefix(v.Base, strings.ToLower(words[i])) { // in a name, "updates" is a noun
			continue
		}
		if !IsNoun(v.Base) {
			return v, i
		}
		if at < 0 {
			found, at = v, i
		}
	}
	return found, at
}

// ThirdPerson turns "look up" into "looks up".
func ThirdPerson(base string) string {
	head, _, _ := strings.Cut(base, " ")
	rest := base[len(head):]
	switch last := len(head) - 1; {
	case head[last] == 'y' && !strings.ContainsRune("aeiou", rune(head[last-1])):
		return head[:last] + "ies" + rest
	case strings.HasSuffix(head, "ch"), strings.HasSuffix(head, "sh"), head[last] == 's', head[last] == 'x':
		return head + "es" + rest
	}
	return head + "s" + rest
}

// IsNoun reports whether a verb is as often a noun.
func IsNoun(base string) bool { return slices.Contains(more().Nouns, base) }

// IsThing reports whether a verb is more often a noun.
func IsThing(base string) bool { return slices.Contains(more().Things, base) }

// IsVague reports whether a verb of change has senses that change nothing, as run and add do.
func IsVague(base string) bool { return slices.Contains(more().Vague, base) }
