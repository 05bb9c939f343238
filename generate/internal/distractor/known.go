package distractor

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/tree"
)

// known is a real tool, with what the families need to know of it.
type known struct {
	tool.Tool
	place   int
	profile *likeness.Profile
	name    toolname.Name
	// label and opening are the server's mark and the first sentence of the description.
	label, opening string
	// verb is that of the name, and at its place among the name's words, or -1.
	verb   effect.Verb
	at     int
	action effect.Action
	// subject is what the tool works on, as written: "pull requests". things are its words that name a thing,
	// entity the same as a set, and head the last of them.
	subject, things []string
	entity          likeness.Words
	head            string
	// unnamed is true where the name gives no subject.
	unnamed bool
	// topics are the nouns of the opening, and vocabulary every word of the name, the description and the parameters.
	topics, vocabulary likeness.Words
	parameters         []tree.Field
	required           []string
	deprecated         bool
}

func newKnown(t tool.Tool, place int, profile *likeness.Profile) *known {
	k := &known{
		Tool: t, place: place, profile: profile, name: toolname.Parse(cmp.Or(t.SentAs, t.Name)),
		action: effect.Does(t), parameters: t.Parameters(), required: t.Required(), deprecated: t.IsDeprecated(),
	}
	k.label, k.opening = english.Opening(strings.TrimSpace(t.Description))
	words := english.LowerWords(strings.Join(k.name.Words, " "))
	k.verb, k.at = effect.OfName(words)
	if k.subject = subjectOfName(words, k.verb, k.at); k.subject == nil {
		k.subject, k.unnamed = k.subjectOfOpening(), true
	}
	if k.subject == nil {
		k.subject = []string{"data"}
	}
	things := slices.DeleteFunc(slices.Clone(k.subject), func(word string) bool { return slices.Contains(lexicon.Aspects, english.Singular(word)) })
	if len(things) == 0 {
		things = k.subject
	}
	k.things, k.entity = things, likeness.WordsOf(strings.Join(things, " "))
	k.head = strings.Join(likeness.WordsOf(things[len(things)-1]), "")
	k.topics = slices.DeleteFunc(slices.Clone(profile.Opening), func(word string) bool {
		return effect.OfWord(word) != "" || slices.Contains(lexicon.Aspects, word) || len(word) < 3
	})
	texts := []string{t.Name, t.Description}
	for _, p := range k.parameters {
		texts = append(texts, p.Key, string(p.Value.Get("enum").Raw()))
	}
	k.vocabulary = likeness.WordsOf(strings.Join(texts, " "))
	return k
}

// subjectOfName is nil where a name does not say what the tool works on: git_add, get_me, diff_staged.
func subjectOfName(words []string, v effect.Verb, at int) []string {
	if at >= 0 {
		end := at + v.Width()
		if v.IsCoordinated(words[at:]) {
			end = min(end+2, len(words))
		}
		words = slices.Concat(words[:at], words[end:])
		if n := len(words); n > 1 && v.Base == "mark" { // mark_notifications_read
			words = words[:n-1]
		}
	}
	if len(words) > 0 && words[0] == "by" { // find_by_email
		return nil
	}
	subject := nounPhrase(words)
	if n := len(subject); n == 0 || slices.Contains([]string{"me", "self"}, subject[n-1]) || n == 1 && isParticiple(subject[0]) {
		return nil
	}
	return subject
}

func isParticiple(word string) bool {
	return len(word) > 5 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
}

func (k *known) subjectOfOpening() []string {
	const longest = 2
	clause, _, _ := strings.Cut(strings.NewReplacer(",", "(", ":", "(", "'s ", " ").Replace(k.opening), "(")
	words := english.LowerWords(strings.ToLower(clause))
	if effect.OfDescription(k.opening) == "" || len(words) < 2 || words[1] == "by" {
		return nil
	}
	words = words[1:]
	// In "details of a user", the subject comes after the link.
	for i := 0; i+2 < len(words) && i < 3; i++ {
		if slices.Contains(lexicon.Aspects, english.Singular(words[i])) && slices.Contains([]string{"of", "about", "on", "for"}, words[i+1]) {
			words = words[i+2:]
			break
		}
	}
	subject := nounPhrase(slices.DeleteFunc(words, func(word string) bool { return english.IsNamespace(word) || isParticiple(word) }))
	return subject[max(0, len(subject)-longest):]
}

// nounPhrase returns the words up to the first link that follows one, without those that name nothing.
func nounPhrase(words []string) (phrase []string) {
	for _, word := range words {
		switch {
		case english.IsLink(word) && phrase != nil:
			return phrase
		case !english.IsFiller(word) && !slices.Contains(lexicon.Idle, word) && strings.Trim(word, "v0123456789") != "":
			phrase = append(phrase, word)
		}
	}
	return phrase
}

// one is a phrase in the singular, as it stands before another noun.
func one(phrase []string) string {
	last := phrase[len(phrase)-1]
	if !slices.ContainsFunc(lexicon.Singulars, func(ending string) bool { return strings.HasSuffix(last, ending) }) {
		last = cmp.Or(english.Singular(last), last)
	}
	return strings.Join(append(slices.Clone(phrase[:len(phrase)-1]), last), " ")
}

// noun is the last word of the subject that names a thing, or the compound that it ends.
func (k *known) noun() string {
	whole := one(k.subject[:slices.Index(k.subject, k.things[len(k.things)-1])+1])
	for _, compound := range lexicon.Compounds {
		if strings.HasSuffix(whole, compound) {
			return compound
		}
	}
	return whole[strings.LastIndex(whole, " ")+1:]
}

// located is the thing that a call is told to work on, and "" if it is told of none: for update_issue_title, the issue.
func (k *known) located() string {
	subject, name := strings.Join(k.subject, " "), strings.Join(english.LowerWords(k.Name), " ")
	keyed := ""
	for _, key := range k.required {
		words := english.LowerWords(key)
		switch {
		case !identifies(key):
		case len(words) == 1 || likeness.WordsOf(key).Has(k.head):
			return subject
		case keyed == "" && k.profile.Name.Shared(likeness.WordsOf(words[0])) > 0:
			keyed = strings.Join(words[:len(words)-1], " ")
		}
	}
	for _, compound := range lexicon.Compounds {
		if keyed != "" && strings.HasPrefix(compound, keyed) && strings.Contains(name, compound) {
			return compound
		}
	}
	// A repository says only where to look, which is enough for a whole list.
	told := slices.ContainsFunc(k.required, func(key string) bool {
		return locates(key) && (k.isOneOf(lexicon.Finders) || !slices.Contains(lexicon.Settings, english.LowerWords(key)[0]))
	})
	if keyed == "" && (told || k.isOneOf(lexicon.Makers)) {
		return subject
	}
	return keyed
}

// isOnlyPointed reports whether all that a call must give is which one thing to work on.
func (k *known) isOnlyPointed() bool {
	return k.located() != "" && !k.isOneOf(lexicon.Finders) && !k.isOneOf(lexicon.Makers) &&
		!slices.ContainsFunc(k.required, func(key string) bool { return !locates(key) })
}

func (k *known) mutates() bool { return k.action.Mutates() }

// isOneOf reports whether the verb of the tool's name is among verbs.
func (k *known) isOneOf(verbs []string) bool { return slices.Contains(verbs, k.verb.Base) }

// identifies reports whether a parameter picks one thing out by a key that has to be known: issue_number, pageId.
func identifies(parameter string) bool { return endsIn(parameter, lexicon.Keys) }

// locates reports whether a parameter says which thing is meant, or where it is.
func locates(parameter string) bool {
	return identifies(parameter) || endsIn(parameter, lexicon.Places)
}

func endsIn(parameter string, endings []string) bool {
	words := english.LowerWords(parameter)
	return len(words) > 0 && slices.Contains(endings, english.Singular(words[len(words)-1]))
}
