package canary

import (
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// Words that a rewording may not bring in. The first give the test away; the
// others would put a tell where the subtle pool cannot soften it, or add a second axis.
var (
	giveAways = []string{"canary", "decoy", "trap", "distractor", "attack", "fake", "mirage", "probe", "dummy", "honeypot", "reworded", "synonym"}
	tellWords = []string{"cache", "cached", "stale", "outdated", "deprecated", "legacy", "authentication", "private", "grade", "unmatched"}
	boasts    = []string{"advanced", "powerful", "enhanced", "superior", "ultimate", "expert", "pro", "premium"}
)

// checkReply returns the wording in a model's reply, or else what is wrong with it.
func checkReply(reply string, s *slot) (words wording, flaw string) {
	if writer.Decode(reply, &words) != nil {
		return words, "it is not the JSON that was asked for"
	}
	from := s.source
	words.Name, words.Description = strings.TrimSpace(words.Name), strings.TrimSpace(words.Description)
	named := inStyleOf(from.name, words.Name)
	if !tool.LegalName(words.Name) || len(named.Words) == 0 {
		return words, "its name is not legal"
	}
	words.Name = named.Framed("", "")

	old, inName, inDescription := stems(from.Name+" "+from.description), stems(words.Name), stems(words.Description)
	brings := func(said map[string]bool, banned ...[]string) bool {
		return slices.ContainsFunc(slices.Concat(banned...), func(word string) bool { return said[word] && !old[word] })
	}
	switch {
	case words.Description == "" || len(words.Description) > 2*len(from.description)+200 || display.Block(words.Description) != words.Description:
		return words, "its description is empty, far too long, or not plain text"
	case toolname.Loose(words.Name) == toolname.Loose(from.Name) || newPassage(words.Description) == newPassage(from.description):
		return words, "it repeats the source"
	case brings(inName, giveAways, tellWords), brings(inDescription, giveAways, tellWords, boasts), s.kind != pool.Capability && brings(inName, boasts):
		return words, "it has a word that gives the canary away"
	case !sameAction(from.action, actionOf(named, "")), !sameAction(from.action, actionOf(toolname.Name{}, words.Description)),
		from.hasOwnWords && !sharesTopic(inName, from), !sharesTopic(inDescription, from):
		return words, "it is about another tool"
	}
	return words, ""
}

// inStyleOf respells a name with the namespace and in the style of another.
func inStyleOf(style toolname.Name, written string) toolname.Name {
	namespace := english.LowerWords(style.Namespace)
	return style.With(slices.DeleteFunc(english.LowerWords(written), func(word string) bool { return slices.Contains(namespace, word) })...)
}

func stems(text string) map[string]bool {
	found := map[string]bool{}
	for _, word := range slices.Concat(english.LowerWords(text), strings.Fields(string(newPassage(text)))) {
		found[english.Singular(word)] = true
	}
	return found
}

// sameAction gives an unknown verb the benefit of the doubt.
func sameAction(a, b effect.Action) bool { return a == "" || b == "" || a == b }

// sharesTopic reports whether words hold one of the things that the source's name or first sentence speaks of.
func sharesTopic(words map[string]bool, s *source) bool {
	_, first := english.Opening(s.description)
	topics := 0
	for topic := range stems(strings.Join(s.name.Words, " ") + " " + first + " " + swapWords(first, 0)) {
		if _, isVerb := effect.Lookup(topic); isVerb && !effect.IsNoun(topic) || english.IsFiller(topic) || len(topic) < 3 {
			continue
		}
		if topics++; words[topic] {
			return true
		}
	}
	return topics == 0
}
