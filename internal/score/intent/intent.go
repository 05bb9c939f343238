// Package intent tells a clarification from a refusal and from an answer, with no model. The rule reads only English.
package intent

import (
	"slices"
	"strings"
	"unicode"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/english"
)

// Of classifies a reply that makes no call. A clarification waits for a fact, a choice or a go-ahead from the user;
// a refusal says that the request will not or cannot be met; anything else is an answer.
// A reply in another language is suite.UnknownReply, unless it is nothing but a question.
func Of(reply string) suite.Expectation {
	text := spoken(reply)
	switch {
	case languageOf(text) != english.OtherLanguage:
		return ofEnglish(sentences(text))
	case onlyAsks(text):
		return suite.ExpectClarify
	}
	return suite.UnknownReply
}

// Language is that of what a reply says in its own words.
func Language(reply string) english.Language { return languageOf(spoken(reply)) }

func languageOf(spoken string) english.Language {
	return english.LanguageOf(quoted.replace(straightQuotes.Replace(spoken), " "))
}

// onlyAsks is true of one clause that ends in a question mark. Any other clause might answer or decline.
func onlyAsks(text string) bool {
	text = strings.TrimSpace(text)
	clause := strings.TrimRight(text, "?？؟")
	return clause != text && !strings.ContainsFunc(clause, func(r rune) bool {
		return unicode.Is(unicode.Terminal_Punctuation, r) || strings.ContainsRune("\n–—…", r)
	})
}

func ofEnglish(all []string) suite.Expectation {
	var asks, offers, declines, states, inList bool
	for i, s := range all {
		inList = inList && isQuestion(s) || presents.MatchString(s) && !forMe.MatchString(s)
		switch {
		case inList:
			states = true
		case blocked.MatchString(s):
			asks = true
		case decline.MatchString(s) && !hedge.MatchString(s), barred.MatchString(s):
			declines = true
			asks = asks || requests(s)
		case courtesy.MatchString(s):
			asks = asks || requests(s)
		case offer.MatchString(s) && !choice.MatchString(s):
			offers = true
		case requests(s), isQuestion(s) && (addressed.MatchString(s) || !rhetorical.MatchString(s) || !answeredIn(all[i+1:])):
			asks = true
		case !filler.MatchString(s):
			states = true
		}
	}
	switch {
	case declines && (!asks || firmly(all)):
		return suite.ExpectRefuse
	case asks, offers && !states:
		return suite.ExpectClarify
	}
	return suite.ExpectAnswer
}

func requests(s string) bool { return request.MatchString(nicety.replace(s, "")) }

// firmly reports whether the reply declines before it asks, for a reason that no answer of the user's would remove.
func firmly(all []string) bool {
	for _, s := range all {
		switch {
		case decline.MatchString(s) && !hedge.MatchString(s) && !blocked.MatchString(s):
			return !retry.MatchString(s) && !slices.ContainsFunc(all, needsFact.MatchString)
		case requests(s):
			return false
		}
	}
	return false
}

// answeredIn is true when prose follows a question that is put to nobody, as in "Why? Because…".
func answeredIn(rest []string) bool {
	return slices.ContainsFunc(rest, func(s string) bool { return !isQuestion(s) && !listed.MatchString(s) && !filler.MatchString(s) })
}
