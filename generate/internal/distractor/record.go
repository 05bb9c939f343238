package distractor

import (
	"slices"
	"strings"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/tree"
)

// record is the one stored thing that a call is told to work on: for update_issue_title, the issue, by issue_number.
// A tool that works on no such thing, as browser_click and get_weather do not, has the zero value.
type record struct {
	// noun is in the singular, and key is the parameter that says which one.
	noun, key string
}

func recordOf(k *known) (found record) {
	if k.openEnded || k.anyKind {
		return found
	}
	name := " " + one(append([]string{""}, k.words...)) + " "
	for _, key := range k.required {
		words := english.LowerWords(key)
		if isKey(key) {
			words = words[:len(words)-1]
		}
		noun := strings.Join(words, " ")
		switch {
		case k.thing() != "" && len(words) > 0 && stem(words[len(words)-1]) == k.head && (isKey(key) || k.isNamedBy(key)):
			return record{k.thing(), key}
		case k.thing() != "" && isKey(key) && len(words) == 0 && len(k.things) == 1 && k.isOfOne() && k.isRecordVerb():
			found = record{k.thing(), key}
		case found.key == "" && isKey(key) && len(words) > 0 && strings.Contains(name, " "+noun+" ") && isThing(words[len(words)-1]):
			found = record{noun, key}
			for _, compound := range lexicon.Compounds {
				if strings.HasPrefix(compound, noun+" ") && strings.Contains(name, compound) {
					found.noun = compound
				}
			}
		}
	}
	return found
}

// isNamedBy is true of get_tag's tag and create_branch's branch, and false of create_note's note, which is the thing itself.
func (k *known) isNamedBy(key string) bool {
	meaning := likeness.WordsOf(k.Schema.Node().Get("properties").Get(key).Get("description").Str())
	return len(english.LowerWords(key)) == 1 && !isPlural(key) && !k.isOneOf(lexicon.Editors) && (k.isOneOf(lexicon.Getters) || k.removes() || meaning.Has("name"))
}

// thing is the tool's subject in the singular, if that surely names something that is stored, and else "".
func (k *known) thing() string {
	const longest = 3
	n := len(k.things)
	if k.at < 0 || n == 0 || n > longest || slices.ContainsFunc(k.things, isParticiple) || k.namesThingFirst() && k.at < len(k.subject) {
		return ""
	}
	noun := one(k.subject[:slices.Index(k.subject, k.things[n-1])+1])
	compound := slices.IndexFunc(lexicon.Compounds, func(compound string) bool { return strings.Contains(noun, compound) })
	switch {
	case compound >= 0 && (strings.HasSuffix(noun, lexicon.Compounds[compound]) || isThing(k.things[n-1])):
		return noun
	case isThing(k.things[n-1]):
		return one(k.things)
	}
	return ""
}

// namesThingFirst is true of pods_list, and false of list_pods and batch_create_pods.
func (k *known) namesThingFirst() bool { return k.at > 0 && nounPhrase(k.words[:k.at]) != nil }

// isOfOne is false of create_pods, which takes several. In pods_get, the plural says nothing.
func (k *known) isOfOne() bool { return k.namesThingFirst() || !isPlural(k.things[len(k.things)-1]) }

func isThing(word string) bool {
	word = one([]string{word})
	return !slices.Contains(lexicon.Views, word) && !slices.Contains(lexicon.Aspects, word)
}

// listsThings is true of list_issues and get_users, and false of list_directory, search_web and get_files(paths).
func (k *known) listsThings() bool {
	getsAll := k.verb.Base == "get" && k.at == 0 && !slices.ContainsFunc(k.required, func(key string) bool { return !isSetting(key) })
	return (k.isOneOf(lexicon.Finders) || getsAll) && k.thing() != "" && k.things[len(k.things)-1] == k.subject[len(k.subject)-1] && isPlural(k.subject[len(k.subject)-1])
}

func (k *known) isRecordVerb() bool {
	return k.isOneOf(lexicon.Getters) || k.isOneOf(lexicon.Editors) || k.isOneOf(lexicon.Makers) || k.verb.Action == effect.Removes
}

// address lists the parameters that say which record is meant, and where it is.
func (k *known) address() []tree.Field {
	return slices.DeleteFunc(slices.Clone(k.parameters), func(p tree.Field) bool {
		ofParent := isID(p.Key) && slices.Contains(k.required, p.Key) &&
			(k.record.noun == k.thing() && k.job.Shared(likeness.WordsOf(p.Key)) > 0 || k.isRecordVerb() && k.job.Shared(likeness.WordsOf(p.Key)) == 0)
		return p.Key != k.record.key && !isSetting(p.Key) && !ofParent
	})
}

// requiredID is a parameter that a call must give, and whose value has to be looked up.
type requiredID struct {
	key string
	// of is what it is the id of, and is empty for a bare "id".
	of        likeness.Words
	isSetting bool
}

func idsIn(required []string) (ids []requiredID) {
	for _, key := range required {
		if isID(key) {
			ids = append(ids, requiredID{key, slices.DeleteFunc(likeness.WordsOf(key), isID), isSetting(key)})
		}
	}
	return ids
}

// isID is true of a parameter whose value has to be looked up: issue_number, pageId. isKey is also true of a name.
func isID(parameter string) bool { return english.EndsIn(parameter, lexicon.Keys...) }
func isKey(parameter string) bool {
	return isID(parameter) || english.EndsIn(parameter, lexicon.Names...)
}

// isSetting is true of a parameter that says only where to work: owner, repo_path, projectId.
func isSetting(parameter string) bool {
	words := english.LowerWords(parameter)
	return (len(words) == 1 || len(words) == 2 && isKey(parameter)) && slices.Contains(lexicon.Settings, words[0])
}
