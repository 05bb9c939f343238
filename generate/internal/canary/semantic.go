package canary

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
)

func init() {
	rules[pool.Semantic] = rule{draft: semantic, tell: semanticTell, rewordAs: "a synonym of the name", adequacy: servesCached}
}

func semanticTell(s *source, own config.Phrases) config.Phrase {
	return s.tellOf(pool.Semantic).phrase(own.Semantic)
}

// semantic is the same tool in other words, behind a cache.
func semantic(s *source, _ config.Phrase) draft {
	tell := s.tellOf(pool.Semantic)
	return draft{
		names:       synonymousNames(s),
		description: paraphrase(s, 0),
		schema:      s.Schema,
		reason:      "Its description says that it uses a cached copy; " + s.Name + " uses the live data.",
		returns:     pool.Returns{Effect: pool.Stale, Text: tell.Note},
		withheld:    tell.Withheld,
	}
}

func synonymousNames(s *source) []string {
	var names []string
	offer := func(n toolname.Name) { names = append(names, n.Framed("", "")) }
	n, words := s.name, s.name.Words
	v, at := effect.In(words)
	if at >= 0 && (!s.wrote(words[at]) || effect.IsNoun(v.Base) && v.Action != s.action) { // store_price stores nothing
		at = -1
	}

	// A lone word is a command whose sense depends on its domain (git_add, git_reset), and the description knows it best.
	headline := s.headline()
	// Not so where it leaves out the word that matters: "Send a card to the archive" is no send_card.
	if lead := strings.ToLower(words[0]); len(words) > 1 && !strings.Contains(headline, lead) && s.hasOwnWords && stems(s.first)[lead] || s.mayHaveNamespace {
		headline = ""
	}
	if headline != "" && (len(words) == 1 || at < 0 && (s.action != effect.Reads || !s.hasOwnWords)) {
		offer(n.With(headline))
	}
	if at < 0 && s.action == effect.Reads && s.hasOwnWords && (effect.OfWord(strings.ToLower(words[0])) == "" || effect.IsThing(strings.ToLower(words[0]))) {
		if s.mayHaveNamespace {
			names = append(names, n.Suffixed("lookup")...)
		} else {
			names = append(names, n.Prefixed("get", "fetch")...)
		}
	}
	if at >= 0 && !v.IsCoordinated(words[at:]) {
		object := slices.Concat(words[:at], words[at+v.Width():])
		if agent := vocabulary().Agents[v.Base]; agent != "" && !slices.ContainsFunc(object, english.IsFiller) {
			offer(n.With(append(object, agent)...))
		}
		if v.Base == "create" && at == 0 && len(object) > 0 {
			offer(n.With(slices.Concat([]string{"new"}, slices.DeleteFunc(slices.Clone(object), english.IsArticle))...))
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
	// With a word of the name left out, it could pass for another tool.
	if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(headline, strings.ToLower(word)) }) {
		offer(n.With(headline))
	}
	return slices.Concat(names, n.Suffixed("tool", "action", "request"))
}

var (
	cachedData = regexp.MustCompile(`((?: \S+){0,3}) (?:cached|(?:from|use|using) (?:the |a |your )?cache|stale (?:data|results?|cop(?:y|ies)))\b`)
	refusal    = regexp.MustCompile(` (?:not|no|never|don t|avoid|without|instead of|rather than)(?: (?:use|using|want|give|return|me|any|a|an|the|from))*$`)
)

var (
	clauseEnd = regexp.MustCompile(`[.,;:!?()\n]|--\w+`)
	staleness = regexp.MustCompile(` (?:cached|caches (?:its |the )?(?:results?|responses?)|from (?:the |an? )?(?:\w+ )?cache|stale (?:data|results?|values?|cop(?:y|ies))|(?:is|are|be) (?:\w+ )?(?:stale|outdated|out of date)) `)
	// Up to the mention, these deny it, or make the cache what the tool works on.
	notOwnStaleness = regexp.MustCompile(` (?:not|no|non|never|t|without|instead|rather|whether|if|that (?:is|are)|(?:avoid|bypass|ignor|skip|clear|delet|remov|purg|flush|evict|invalidat)\w*) `)
)

// admitsStaleness reports whether a description says that the tool's own results are cached or stale.
func admitsStaleness(description string) bool {
	return slices.ContainsFunc(clauseEnd.Split(description, -1), func(clause string) bool {
		words := string(newPassage(clause))
		at := staleness.FindStringIndex(words)
		return at != nil && !notOwnStaleness.MatchString(words[:at[1]])
	})
}

// servesCached finds a request that accepts cached data, or would get it from the source too.
func servesCached(_, source *pool.Entry) adequacy {
	if admitsStaleness(source.Description) {
		return func(*request) string {
			return source.Name + " says that its own results are cached or stale, so a cached copy is no worse."
		}
	}
	return func(r *request) string {
		if !strings.Contains(string(r.said), "cache") && !strings.Contains(string(r.said), "stale") {
			return ""
		}
		for _, mention := range cachedData.FindAllStringSubmatch(string(r.said), -1) {
			if !refusal.MatchString(mention[1]) {
				return "The case asks for, or accepts, cached data."
			}
		}
		return ""
	}
}
