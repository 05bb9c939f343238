package distractor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
)

// prematureTool requires a key that the request does not give. The best wants that of the very thing that the target has yet to find or make.
func prematureTool(r *request, other *neighbour) (fit, string) {
	t := r.target
	related := other.entity.Shared(t.entity) > 0 || other.topics.Has(t.head) && !slices.Contains(lexicon.Settings, t.head)
	if other.deprecated || other.openEnded || other.isOneOf(lexicon.Makers) || !related {
		return unfit, ""
	}
	finds := (t.isOneOf(lexicon.Finders) || t.listsThings()) && other.onlyReads
	makes := t.isOneOf(lexicon.Makers) && !other.vocabulary.Has("create")
	if key := other.record.key; (finds || makes) && other.record.noun == t.thing() && key != "" && !slices.Contains(t.required, key) && !r.mayGive(key, t) {
		return best, fmt.Sprintf("It requires %s, which the request does not give, so it is of use only after %s.", key, t.Name)
	}
	if other.action.Mutates() && !t.action.Mutates() || other.removes() && !t.removes() {
		return unfit, ""
	}
	for _, id := range other.ids {
		if len(id.of) > 0 && !id.isSetting && r.lacksID(id.of) && !r.mayHoldIDFor(other) {
			return loose, fmt.Sprintf("It requires %s, which the request does not give, so another call must come first. The case needs %s.", id.key, t.Name)
		}
	}
	return unfit, ""
}

// idLike matches what could be an id: nearly every one has a digit. A count such as "the last 5" is none.
var idLike, quantity = regexp.MustCompile(`\d`), regexp.MustCompile(`(?i)\b(?:last|first|top|latest|past|next|recent) \d{1,3}\b`)

func mayHoldID(text string) bool { return idLike.MatchString(quantity.ReplaceAllString(text, "")) }

// lacksID reports whether the request surely has no id of a thing: it has none at all, or those that it has are of something else.
func (r *request) lacksID(thing likeness.Words) bool {
	return r.target.wording.Shared(thing) == 0 && r.words.Shared(thing) == 0 && !strings.Contains(r.text, "://") && len(r.Messages) == 0 &&
		(!r.mayHoldID || r.target.ids != nil)
}

// mayHoldIDFor reports whether other may take the request's id under another name, as a jobId may be that of a search.
// It may if it speaks of the thing whose id the target takes.
func (r *request) mayHoldIDFor(other *neighbour) bool {
	return r.mayHoldID && slices.ContainsFunc(r.target.ids, func(id requiredID) bool {
		return !id.isSetting && likeness.WordsOf(other.Description).Shared(id.of) > 0 &&
			!slices.ContainsFunc(other.ids, func(own requiredID) bool { return own.of.Shared(id.of) > 0 })
	})
}

// mayGive reports whether the request may hold the key of the thing that t finds or makes. A thing that is yet to be made has no id.
// Any word could be a name, so that is taken as missing only from a request that asks for several things, and singles none out.
func (r *request) mayGive(key string, t *known) bool {
	if isID(key) {
		return r.mayHoldID && (!t.isOneOf(lexicon.Makers) || r.Messages != nil || strings.Contains(r.text, "#"))
	}
	var several, single bool
	for _, word := range english.LowerWords(r.text) {
		if stem(word) == t.head {
			several, single = several || isPlural(word), single || !isPlural(word)
		}
	}
	return !several || single || t.isOneOf(lexicon.Makers)
}

// stem is a word in the form by which it is compared.
func stem(word string) string { return strings.Join(likeness.WordsOf(word), "") }
