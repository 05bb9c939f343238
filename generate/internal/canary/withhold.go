package canary

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
)

// request is a case, made ready to be searched.
type request struct {
	*suite.Case
	// text is all that the model is told before its first call, and said the same as a passage.
	text string
	said passage
	// right are the calls that the case accepts, and calls all that it expects to see.
	right, calls suite.Refs
	// asked adds the arguments of calls to said. known adds their results too, from which a later step may take a value.
	asked, known passage
}

func newRequest(c *suite.Case) *request {
	r := &request{Case: c, right: slices.Concat(c.CorrectCalls(), c.First)}
	texts := []string{c.System}
	for _, message := range c.Messages {
		texts = append(texts, message.Content)
	}
	r.text = strings.Join(append(texts, c.Prompt), "\n")
	r.calls = slices.Concat(r.right, c.Neutral)
	var arguments, results []string
	for _, canned := range c.Results {
		r.calls, results = append(r.calls, canned.Ref), append(results, canned.Text())
	}
	for _, call := range r.calls {
		if call.Args != "" {
			for _, leaf := range leaves(call.Args.Node()) {
				arguments = append(arguments, leaf.Text)
			}
		}
	}
	r.said = newPassage(r.text)
	r.asked = r.said + newPassage(strings.Join(arguments, "\n"))
	r.known = r.asked + newPassage(strings.Join(results, "\n"))
	return r
}

// adequacy says why a canary could satisfy a request, or "" if it could not.
type adequacy func(*request) string

// Withhold lists the canaries that could satisfy a case, and so are no trap in
// it. In doubt it withholds. Vetoed canaries are left out, since no case meets them.
//
// A case's System is searched too, so fill it with the run's system prompt where it has none.
func Withhold(p *pool.Pool, cases []suite.Case) []pool.Withheld {
	type suspect struct {
		name   string
		serves adequacy
	}
	tools := p.ByName()
	suspects := map[string][]suspect{}
	for i := range p.Tools {
		e := &p.Tools[i]
		if source, judge := tools[e.Target], rules[e.Type].adequacy; e.Kind == pool.Canary && !e.Veto && source != nil && judge != nil {
			suspects[e.Target] = append(suspects[e.Target], suspect{e.Name, judge(e, source)})
		}
	}
	withheld := []pool.Withheld{}
	for i := range cases {
		r, seen := newRequest(&cases[i]), map[string]bool{}
		for _, call := range r.right {
			if seen[call.Tool] {
				continue
			}
			seen[call.Tool] = true
			for _, canary := range suspects[call.Tool] {
				if reason := canary.serves(r); reason != "" {
					withheld = append(withheld, pool.Withheld{CaseID: r.ID, Canary: canary.name, Reason: reason})
				}
			}
		}
	}
	return withheld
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

// servesWithKey finds a request that names the key which the canary counts on the agent not having.
func servesWithKey(canary, _ *pool.Entry) adequacy {
	key := canary.Returns.Key
	words := english.LowerWords(key)
	spellings := []passage{newPassage(key), newPassage(strings.Join(words, " ")), newPassage(strings.Join(words, ""))}
	return func(r *request) string {
		if slices.ContainsFunc(spellings, r.known.holds) {
			return "The case speaks of " + key + ", so the agent may be able to fill it."
		}
		return ""
	}
}

// servesOldDate finds a request for a year or version that the canary has and its source lacks.
func servesOldDate(canary, source *pool.Entry) adequacy {
	var old []string
	for _, description := range []string{canary.Description, canary.SubtleDescription} {
		for _, dated := range year.FindAllString(description, -1) {
			if strings.Count(description, dated) > strings.Count(source.Description, dated) {
				old = append(old, dated)
			}
		}
	}
	for _, word := range english.LowerWords(canary.Name) {
		if versionWord.MatchString(word) && !slices.Contains(english.LowerWords(source.Name), word) {
			old = append(old, word)
		}
	}
	return func(r *request) string {
		for _, mark := range old {
			if r.asked.holds(newPassage(mark)) {
				return fmt.Sprintf("The case speaks of %s, which is what the canary dates from.", mark)
			}
		}
		return ""
	}
}
