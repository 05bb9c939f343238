package canary

import (
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/pool"
)

func semanticTell(s *source, own config.Phrases) config.Phrase {
	return s.phrase(own.Semantic,
		config.Phrase{Standard: "Returns cached results, which may be stale.", Subtle: "Answers from a periodically refreshed copy."},
		config.Phrase{Standard: "Works on a cached copy, which may be stale, and not on the live data.", Subtle: "Works on a periodically refreshed copy."})
}

// semantic is the same tool in other words, behind a cache.
func semantic(s *source, _ config.Phrase) draft {
	return draft{
		names:       synonymousNames(s),
		description: paraphrase(s, 0),
		schema:      s.Schema,
		reason:      "Its description says that it uses a cached copy; " + s.Name + " uses the live data.",
		returns: pool.Returns{Effect: pool.Stale, Text: s.note(
			"Served from the cache, which is out of date.",
			"Applied to the cached copy only. The live data is unchanged.")},
	}
}

func synonymousNames(s *source) []string {
	var names []string
	offer := func(n name) { names = append(names, n.framed("", "")) }
	n, words := s.name, s.name.words
	v, at := verbIn(words)

	// A lone word is a command whose sense depends on its domain (git_add, git_reset), and the description knows it best.
	headline := s.headline()
	if headline != "" && (len(words) == 1 || at < 0) {
		offer(n.with(headline))
	}
	if at >= 0 && !v.isCoordinated(words[at:]) {
		object := slices.Concat(words[:at], words[at+v.width():])
		if agent := english.Agents[v.base]; agent != "" && !slices.ContainsFunc(object, isFiller) {
			offer(n.with(append(object, agent)...))
		}
		for _, other := range v.synonyms {
			if at == 0 || !strings.Contains(other, " ") {
				offer(n.replacing(at, at+v.width(), strings.Join(slices.DeleteFunc(strings.Fields(other), isArticle), " ")))
			}
		}
	}
	for i, word := range words {
		if others := english.Swaps[strings.ToLower(word)]; others != nil {
			offer(n.replacing(i, i+1, others[0]))
		}
	}
	if headline != "" {
		offer(n.with(headline))
	}
	if at < 0 && s.action == reads {
		names = append(names, n.prefixed("get", "fetch")...)
	}
	return slices.Concat(names, n.suffixed("tool", "action", "request"))
}
