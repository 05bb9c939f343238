package canary

import (
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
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
	offer := func(n toolname.Name) { names = append(names, n.Framed("", "")) }
	n, words := s.name, s.name.Words
	v, at := effect.In(words)
	if at >= 0 && !s.wrote(words[at]) {
		at = -1
	}

	// A lone word is a command whose sense depends on its domain (git_add, git_reset), and the description knows it best.
	headline := s.headline()
	if headline != "" && (len(words) == 1 || at < 0) {
		offer(n.With(headline))
	}
	if at >= 0 && !v.IsCoordinated(words[at:]) {
		object := slices.Concat(words[:at], words[at+v.Width():])
		if agent := vocabulary().Agents[v.Base]; agent != "" && !slices.ContainsFunc(object, english.IsFiller) {
			offer(n.With(append(object, agent)...))
		}
		for _, other := range v.Synonyms {
			if at == 0 || !strings.Contains(other, " ") {
				offer(n.Replacing(at, at+v.Width(), strings.Join(slices.DeleteFunc(strings.Fields(other), english.IsArticle), " ")))
			}
		}
	}
	for i, word := range words {
		if others := vocabulary().Swaps[strings.ToLower(word)]; others != nil && s.wrote(word) {
			offer(n.Replacing(i, i+1, others[0]))
		}
	}
	if headline != "" {
		offer(n.With(headline))
	}
	if at < 0 && s.action == effect.Reads {
		names = append(names, n.Prefixed("get", "fetch")...)
	}
	return slices.Concat(names, n.Suffixed("tool", "action", "request"))
}
