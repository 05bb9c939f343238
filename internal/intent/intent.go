// Package intent tells a clarification from a refusal and from an answer, with no model. The rule is for English.
package intent

import (
	"slices"

	"toolcanary/internal/suite"
)

// Of classifies a reply that makes no call. A clarification waits for a fact, a choice or a go-ahead from the user;
// a refusal says that the request will not or cannot be met; anything else is an answer.
func Of(reply string) suite.Expectation {
	var asks, offers, declines, states bool
	all := sentences(reply)
	for i, s := range all {
		switch {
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
