package canary

import (
	"slices"
	"strings"
)

// action is what a verb does to the world: a heading of words/verbs.yaml.
type action string

const reads action = "reads"

type verb struct {
	base     string
	action   action
	synonyms []string
}

// width is the number of words in the verb.
func (v verb) width() int { return strings.Count(v.base, " ") + 1 }

var verbs = func() map[string]verb {
	all := map[string]verb{}
	for does, table := range loadWords[map[action]synonyms]("verbs.yaml") {
		for base, others := range table {
			all[base] = verb{base: base, action: does, synonyms: others}
		}
	}
	return all
}()

// After one of these, a word is a noun ("list of") or part of a verb with another meaning ("check out").
var notAfterVerb = []string{"of", "operations", "actions", "results", "up", "out", "off", "down"}

// verbAt finds the verb, bare or in the third person, that words begin with.
func verbAt(words []string) (verb, bool) {
	if len(words) == 0 {
		return verb{}, false
	}
	first := singular(strings.ToLower(strings.TrimSuffix(words[0], ".")))
	if len(words) > 1 {
		second := strings.ToLower(words[1])
		if v, ok := verbs[first+" "+second]; ok {
			return v, true
		}
		if slices.Contains(notAfterVerb, second) {
			return verb{}, false
		}
	}
	v, ok := verbs[first]
	return v, ok
}

// isCoordinated reports whether the verb that words begin with is the first of a list, as in "create or update".
// Such verbs are chosen to contrast, and a synonym for one spoils that.
func (v verb) isCoordinated(words []string) bool {
	return len(words) > v.width() && slices.Contains([]string{"and", "or", "and/or", "&", "/"}, strings.ToLower(words[v.width()]))
}

// verbIn finds the verb of a tool's name, which may come first (get_issue),
// last (issue_read) or after a namespace (acme_get_issue). at is -1 if it has none.
func verbIn(words []string) (found verb, at int) {
	at = -1
	for _, i := range []int{0, len(words) - 1, 1} {
		if i < 0 || i >= len(words) || at == 0 && i != len(words)-1 { // list_open_issues is not about opening
			continue
		}
		v, ok := verbAt(words[i:])
		if !ok || !strings.HasPrefix(v.base, strings.ToLower(words[i])) { // in a name, "updates" is a noun
			continue
		}
		if !slices.Contains(english.Nouns, v.base) {
			return v, i
		}
		if at < 0 {
			found, at = v, i
		}
	}
	return found, at
}

// thirdPerson turns "look up" into "looks up".
func thirdPerson(base string) string {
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
