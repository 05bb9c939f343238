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
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// known is a real tool, with what the families need to know of it.
type known struct {
	tool.Tool
	place   int
	profile *likeness.Profile
	server  *server
	// name spells names as the tool's is spelled. Its first words are lead, the server's own, and words are the rest in lower case.
	name        toolname.Name
	lead, words []string
	// label and opening are the server's mark and the first sentence of the description.
	label, opening string
	// verb is that of the name, and at its place among words, or -1.
	verb   effect.Verb
	at     int
	action effect.Action
	// subject is what the name says that the tool works on: "pull requests". things are its words that name a thing,
	// entity the same as a set, and head the last of them. All are empty for a name such as git_add.
	subject, things []string
	entity          likeness.Words
	head            string
	// job is words as a set, and topics the nouns of the opening.
	job, topics likeness.Words
	// overlaps are the groups of lexicon.Overlaps that job has a word of.
	overlaps []likeness.Words
	// stems has each of words in the form by which it is compared, or "" if it tells of no job.
	stems []string
	// gist has the words of the name, the opening, and the parameters' names and choices.
	// vocabulary adds the rest of the description, and wording the parameters' own.
	gist, vocabulary, wording likeness.Words
	parameters                []tree.Field
	required                  []string
	deprecated, onTheme       bool
	reach
	record record
	ids    []requiredID
}

func newKnown(t tool.Tool, place int, profile *likeness.Profile, of *server) *known {
	k := &known{
		Tool: t, place: place, profile: profile, server: of, action: effect.Does(t),
		parameters: t.Parameters(), required: t.Required(), deprecated: t.IsDeprecated(), wording: likeness.WordsOf(t.Wording()),
	}
	k.label, k.opening = english.Opening(english.WithoutBanners(t.Description))
	k.readName(cmp.Or(t.SentAs, t.Name), of.brand)
	k.overlaps = slices.DeleteFunc(slices.Clone(overlaps()), func(group likeness.Words) bool { return group.Shared(k.job) == 0 })
	k.topics = slices.DeleteFunc(slices.Clone(profile.Opening), func(word string) bool {
		return effect.OfWord(word) != "" || slices.Contains(lexicon.Aspects, word) || len(word) < 3
	})
	texts := []string{t.Name, k.opening}
	for _, p := range k.parameters {
		texts = append(texts, p.Key, string(p.Value.Get("enum").Raw()))
	}
	gist := strings.Join(texts, " ")
	k.gist, k.vocabulary = likeness.WordsOf(gist), likeness.WordsOf(gist+" "+t.Description)
	k.onTheme = hasAny(k.wording, of.theme)
	k.reach = reachOf(k) // recordOf reads it
	k.record, k.ids = recordOf(k), idsIn(k.required)
	return k
}

func (k *known) readName(written, brand string) {
	k.name = toolname.Parse(written)
	// In pods_list_in_namespace, the first word is the subject.
	if lead := english.LowerWords(k.name.Namespace); len(lead) == 1 && lead[0] != brand && isPlural(lead[0]) && !english.IsNamespace(lead[0]) {
		k.name = toolname.ParseIdentifier(written)
	}
	k.words = english.LowerWords(strings.Join(k.name.Words, " "))
	if k.name.Namespace == "" && len(k.words) > 1 && k.words[0] == brand {
		k.lead, k.words = k.name.Words[:1], k.words[1:]
	}
	k.verb, k.at = effect.OfName(k.words)
	k.job, k.subject = likeness.WordsOf(strings.Join(k.words, " ")), subjectOfName(k.words, k.verb, k.at)
	for _, word := range k.words {
		k.stems = append(k.stems, display.When(!isBroad(stem(word)), "%s", stem(word)))
	}
	k.things = slices.DeleteFunc(slices.Clone(k.subject), func(word string) bool { return slices.Contains(lexicon.Aspects, english.Singular(word)) })
	if k.entity = likeness.WordsOf(strings.Join(k.things, " ")); len(k.things) > 0 {
		k.head = stem(k.things[len(k.things)-1])
	}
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

func isPlural(word string) bool { return one([]string{word}) != word }

// one is a phrase in the singular.
func one(phrase []string) string {
	last := phrase[len(phrase)-1]
	if !slices.ContainsFunc(lexicon.Singulars, func(ending string) bool { return strings.HasSuffix(last, ending) }) {
		last = cmp.Or(english.Singular(last), last)
	}
	return strings.Join(append(slices.Clone(phrase[:len(phrase)-1]), last), " ")
}

// isOneOf reports whether the verb of the tool's name is among verbs.
func (k *known) isOneOf(verbs []string) bool { return slices.Contains(verbs, k.verb.Base) }

func (k *known) takes(parameter string) bool {
	return slices.ContainsFunc(k.parameters, func(p tree.Field) bool { return p.Key == parameter })
}

// hasAny reports whether a set holds one of some words.
func hasAny(set likeness.Words, words []string) bool { return slices.ContainsFunc(words, set.Has) }
