package distractor

import (
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/display"
)

// request is a case, made ready to be given distractors.
type request struct {
	*suite.Case
	// target is the tool that the case should call first.
	target  *known
	allowed []*known
	// barred lists the tools that the case forbids whatever their arguments.
	barred []string
	// text is what the conversation says, and words the same as a set.
	text  string
	words likeness.Words
}

// request is nil for a case with no tool to call: there is nothing for a distractor to resemble.
func (g *Registry) request(c *suite.Case) *request {
	r := &request{Case: c, text: c.Prompt}
	for _, call := range slices.Concat(c.FirstCalls(), c.CorrectCalls()) {
		if r.target == nil && !slices.Contains(c.Hidden, call.Tool) {
			r.target = g.byName[call.Tool]
		}
	}
	if r.target == nil {
		return nil
	}
	for _, name := range c.Allowed().Tools() {
		if k := g.byName[name]; k != nil {
			r.allowed = append(r.allowed, k)
		}
	}
	for _, call := range c.Barred() {
		if call.Args == "" && !slices.Contains(r.barred, call.Tool) {
			r.barred = append(r.barred, call.Tool)
		}
	}
	for _, message := range c.Messages {
		r.text += "\n" + message.Content
	}
	r.words = likeness.WordsOf(r.text)
	return r
}

func (r *request) allows(name string) bool {
	return slices.ContainsFunc(r.allowed, func(k *known) bool { return k.Name == name })
}

func (r *request) bars(k *known) bool { return slices.Contains(r.barred, k.Name) }

// mayOffer reports whether a real tool is one that the case can see, and does not allow.
func (r *request) mayOffer(name string) bool {
	return !r.allows(name) && !slices.Contains(r.Hidden, name) && (r.Tools == nil || slices.Contains(r.Tools, name))
}

// mayBeServedBy reports whether a real tool could do what the case asks, though the case does not list it. In doubt it could.
func (r *request) mayBeServedBy(other *known) bool {
	if r.bars(other) {
		return false
	}
	return slices.ContainsFunc(r.allowed, func(right *known) bool {
		switch {
		case right.mutates() != other.mutates():
			return false
		case !slices.ContainsFunc(other.entity, func(word string) bool { return !right.vocabulary.Has(word) && !r.words.Has(word) }):
			return true // all that it works on is in play: search_issues for list_issues
		case (right.unnamed || other.unnamed) && (right.profile.Name.Within(other.profile.Name) || other.profile.Name.Within(right.profile.Name)):
			return true // git_diff for git_diff_staged
		case right.entity.Within(other.entity) && right.head != other.head && right.verb.Base == other.verb.Base && !r.words.Has(other.head):
			return false // a longer name for another thing: list_issue_types for list_issues
		}
		return right.entity.Within(other.vocabulary) || right.profile.NearDuplicates(other.profile)
	})
}

// isPlainlyWrong reports whether a real tool differs from the target in its job alone, and not in the harm that it can do or in its age.
func (r *request) isPlainlyWrong(other *known) bool {
	return other.mutates() == r.target.mutates() && (other.action != effect.Removes || r.target.action == effect.Removes) &&
		!other.deprecated && !r.mayBeServedBy(other)
}

// whyWrong follows what a real tool has in common with the target by what it does, in its own words.
func (r *request) whyWrong(overlap string, other *known) string {
	const longest = 160
	reason := overlap
	if other.opening != "" {
		reason += " Its description says: " + display.Shorten(english.Closed(other.opening), longest)
	}
	if r.bars(other) {
		reason += " The case forbids it."
	}
	return reason
}

func (k *known) about() string { return "the " + strings.Join(k.subject, " ") }
