package effect

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
)

// Mutates reports whether t is known to change something: by its annotation, or else by its wording.
// False does not mean that t is harmless. Mutation tells that.
func Mutates(t tool.Tool) bool { return Does(t).Mutates() }

// Mutation reports whether a call to t may change something, and is nil where neither its annotation nor its wording tells.
func Mutation(t tool.Tool) *bool {
	action := Does(t)
	if action == "" || action == Reads && t.ReadOnly == nil && OfDescription(t.Description) == "" && !nameOnlyReads(t.Name) {
		return nil
	}
	return new(action.Mutates())
}

// nameOnlyReads is false where a word that is not known may be the name's real verb, as in shred_list and find_and_shred.
func nameOnlyReads(name string) bool {
	words := english.LowerWords(name)
	named, at := OfName(words)
	if next := at + named.Width() + 1; named.IsCoordinated(words[at:]) && next < len(words) {
		return OfWord(words[next]) == Reads
	}
	return !IsNoun(named.Base) || !slices.ContainsFunc(words[:at], func(word string) bool { return !english.IsNamespace(word) })
}

// Mutates is false of an action that is not known.
func (a Action) Mutates() bool { return a == Changes || a == Removes }

// Does says what a call to t does, and "" if neither its annotation nor its wording tells.
func Does(t tool.Tool) Action {
	action := Worded(t)
	switch {
	case t.ReadOnly == nil:
	case *t.ReadOnly:
		return Reads
	case !action.Mutates():
		return Changes
	}
	return action
}

// Worded is what a tool's name and description say that it does. Where they differ, the graver one counts.
func Worded(t tool.Tool) Action {
	described := OfDescription(t.Description)
	words := english.LowerWords(t.Name)
	named, at := OfName(words)
	if isPointerDrop(named, t.Description) {
		named.Action = Changes
	}
	switch {
	case described == "":
		return named.Action
	// A name may give only an HTTP method (post_search), a noun (git_commit) or a verb of many senses (add, run_query).
	case at < 0, IsNoun(named.Base), IsVague(named.Base):
		return described
	}
	return graver(described, named.Action)
}

var dragging = regexp.MustCompile(`(?i)\bdrag|\bdrops?\b[^.]* onto `)

// isPointerDrop reports whether v is the drop of drag and drop, which removes nothing, by the text that it stands in.
func isPointerDrop(v Verb, text string) bool { return v.Base == "drop" && dragging.MatchString(text) }

func graver(a, b Action) Action {
	if order := []Action{Reads, Changes, Removes}; slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// OfWord is the action of a lower-case word, bare or in the third person, and "" if it is no known verb.
func OfWord(word string) Action {
	switch base := english.Singular(word); {
	case verbs()[base].Action != "":
		return verbs()[base].Action
	case slices.Contains(more().Reads, base):
		return Reads
	case slices.Contains(more().Changes, base):
		return Changes
	case slices.Contains(more().Removes, base):
		return Removes
	}
	return ""
}

// OfName finds the verb among the lower-case words of a whole name, and knows more verbs than In. at is -1 if it has none.
func OfName(words []string) (found Verb, at int) {
	start := 0
	for start < len(words)-1 && english.IsNamespace(words[start]) {
		start++
	}
	if found, at = In(words[start:]); at >= 0 {
		at += start
	}
	if at != start && (at < 0 || IsNoun(found.Base)) {
		for i := start; i < len(words) && (at < 0 || i < at); i++ {
			// Words such as order and issue are verbs only at the head of a name, and even there may be nouns.
			if action := OfWord(words[i]); action != "" && english.Singular(words[i]) == words[i] && !IsThing(words[i]) {
				return Verb{Base: words[i], Action: action}, i
			}
		}
	}
	if at >= 0 && found.IsCoordinated(words[at:]) && at+found.Width()+1 < len(words) { // get_or_create_user
		found.Action = graver(found.Action, OfWord(words[at+found.Width()+1]))
	}
	if isPointerDrop(found, strings.Join(words, " ")) {
		found.Action = Changes
	}
	return found, at
}

// OfDescription is the action of the verbs that a description opens with, or "".
func OfDescription(description string) Action {
	_, first := english.Opening(strings.TrimSpace(description))
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(first, ",", " ")))
	for len(words) > 1 && (slices.Contains(more().Leads, words[0]) || strings.HasSuffix(words[0], "ly") && OfWord(words[0]) == "") {
		words = words[1:]
	}
	v, known := At(words)
	if !known && len(words) > 1 && !slices.Contains(notAfterVerb, words[1]) {
		if v = (Verb{Base: words[0], Action: OfWord(words[0])}); IsThing(english.Singular(words[0])) && !english.IsArticle(words[1]) {
			return ""
		}
	}
	if isPointerDrop(v, description) {
		return Changes
	}
	if v.Action == Reads && strings.Contains(strings.ToLower(first), words[0]+",") { // "list, create or close"
		return gravestOfList(words)
	}
	if v.IsCoordinated(words) && v.Width()+1 < len(words) && v.Action == Reads { // "find and replace"
		return graver(v.Action, OfWord(words[v.Width()+1]))
	}
	if v.Action != Reads && IsVague(v.Base) && slices.ContainsFunc(words[1:min(len(words), 4)], isInquiry) {
		return Reads
	}
	return v.Action
}

// gravestOfList is the gravest action in the list of verbs that words open with.
func gravestOfList(words []string) (action Action) {
	for i, word := range words {
		if word == "and" || word == "or" {
			return graver(action, OfWord(words[min(i+1, len(words)-1)]))
		} else if OfWord(word) == "" {
			break
		}
		action = graver(action, OfWord(word))
	}
	return action
}

// isInquiry is true of what is run or performed without changing anything.
func isInquiry(word string) bool {
	return slices.Contains(more().Inquiries, strings.TrimSuffix(word, "."))
}
