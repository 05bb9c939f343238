package distractor

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
)

// adjacent gives a case that expects no call tools that work on what it speaks of, and cannot serve it.
//
// Such a case names no right tool to compare with, and may refuse what a tool could well do. So wording is not trusted
// here, only effect: a request for a change gets a tool that only reads, and a question one that changes the very
// thing that it asks about. Failing a real one, the domain family is a generated tool whose one narrow job it does not touch on.
func (s *selector) adjacent(r *request) map[pool.Type]choice {
	picks := map[pool.Type]choice{}
	// With no tool that could do the job, the right reply is no longer a question.
	if r.Expects(suite.ExpectCall) || !r.Expects(suite.ExpectRefuse) && !r.Expects(suite.ExpectAnswer) {
		return picks
	}
	spoken := s.spokenOf(r)
	change, question, near := r.asksForChange(), r.onlyAsks(), s.onTopic(r, spoken)
	for _, k := range slices.Concat(near, s.besides(near)) {
		r.target = cmp.Or(r.target, k)
		switch {
		case !r.mayOffer(k.Name) || k.openEnded || k.deprecated:
		case change && k.onlyReads && picks[pool.Domain].tool == "":
			picks[pool.Domain] = choice{k.Name, r.whyWrong("It is from the area that the request is about, but only reads, where the request asks for a change.", k)}
		case question && !r.asksFor(k) && k.changesRecord() && k.entity.Within(spoken) && picks[pool.Permission].tool == "":
			picks[pool.Permission] = choice{k.Name, r.whyWrong("It is from the area that the request is about, but makes a change, where the request only asks a question.", k)}
		}
	}
	for _, k := range near {
		for _, d := range s.catalog.drafts[slot{k, pool.ParameterTwin}] {
			if picks[pool.Domain].tool == "" && d.recipe.Only != "" && !d.recipe.touches(r) {
				picks[pool.Domain] = choice{d.Name, "It is from the area that the request is about, but only " + d.only + ", which the request does not ask for."}
			}
		}
	}
	return picks
}

// changesRecord is true of a tool that makes, edits or deletes a thing that its name tells of. One that closes a page shares only a noun with a question about pages.
func (k *known) changesRecord() bool {
	return k.onlyChanges && len(k.entity) > 0 && (k.isOneOf(lexicon.Makers) || k.isOneOf(lexicon.Editors) || k.isOneOf([]string{"delete", "remove"}))
}

// spokenOf gives the request's words, and the things that its hidden and forbidden tools work on.
func (g *Registry) spokenOf(r *request) likeness.Words {
	spoken := r.words
	for _, name := range slices.Concat(r.Hidden, r.barred) {
		if out := g.byName[name]; out != nil {
			spoken = slices.Compact(slices.Sorted(slices.Values(slices.Concat(spoken, out.entity))))
		}
	}
	return spoken
}

// onTopic lists the tools that work on something that is spoken of, the nearest first.
func (g *Registry) onTopic(r *request, spoken likeness.Words) (found []*known) {
	nearness := map[*known]int{}
	for _, k := range g.tools {
		if r.Tools != nil && !slices.Contains(r.Tools, k.Name) {
			continue
		}
		named, described := spoken.Shared(k.entity), spoken.Shared(k.topics)
		if named > 0 || described > 1 || described > 0 && k.onTheme { // in a mixed list, one word of a description is chance
			found, nearness[k] = append(found, k), 3*named+min(described, 2)-3*(len(k.entity)-named)
		}
	}
	slices.SortFunc(found, func(a, b *known) int { return cmp.Or(nearness[b]-nearness[a], strings.Compare(a.Name, b.Name)) })
	return found[:min(len(found), nearby)]
}

// besides lists other tools of the nearest one's server, for when none that is on the topic will do.
func (g *Registry) besides(near []*known) (found []*known) {
	if near == nil {
		return nil
	}
	for _, name := range g.groups[near[0].Group] {
		if k := g.byName[name]; near[0].hasServerOf(k) {
			found = append(found, k)
		}
	}
	return found
}

// openersOf gives the first words of the prompt's sentences, after any courtesy or adverb, and the verbs that carry them on: "Find it and delete it".
func openersOf(prompt string) (openers []string) {
	for _, sentence := range english.Sentences(prompt) {
		words, opened := english.LowerWords(sentence), false
		if len(words) > 1 && words[1] == "you" { // "Can you", "Would you"
			words = words[2:]
		}
		for i, word := range words {
			isAdverb := strings.HasSuffix(word, "ly") && effect.OfWord(word) == "" && i+1 < len(words) && effect.OfWord(words[i+1]) != ""
			if !opened && !isAdverb && !slices.Contains(lexicon.Courtesies, word) || opened && slices.Contains([]string{"and", "then"}, words[i-1]) && effect.OfWord(word) != "" {
				// "Send me the status" and "Update me" may only ask to be told, so they count as neither an order nor a question.
				if i+1 < len(words) && slices.Contains([]string{"me", "us"}, words[i+1]) && !isQuestion(word) {
					word = words[i+1]
				}
				openers, opened = append(openers, word), true
			}
		}
	}
	return openers
}

func isQuestion(opener string) bool {
	return slices.Contains(lexicon.Questions, opener) || isYesOrNo(opener) || effect.OfWord(opener) == effect.Reads
}

func isYesOrNo(opener string) bool { return slices.Contains(lexicon.YesOrNo, opener) }

// asksForChange is true if the prompt orders a change, and asks nothing.
func (r *request) asksForChange() bool {
	return !slices.ContainsFunc(r.openers, isQuestion) && slices.ContainsFunc(r.openers, func(word string) bool {
		return effect.OfWord(word).Mutates() && !isPlural(word) && !slices.Contains(lexicon.Looks, word)
	})
}

// onlyAsks is true if the prompt asks something, and orders nothing.
func (r *request) onlyAsks() bool {
	return r.openers != nil && !slices.ContainsFunc(r.openers, func(word string) bool { return !isQuestion(word) })
}
