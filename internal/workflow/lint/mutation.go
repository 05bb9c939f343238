package lint

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
)

// silentMutation finds a tool that changes something by one account, of its name, description and annotation, and only reads by another.
func silentMutation(t tool.Tool) []Finding {
	named, _ := effect.OfName(english.LowerWords(t.Name))
	described, worded := effect.OfDescription(t.Description), effect.Worded(t)
	hintsChange, hintsReading := t.ReadOnly != nil && !*t.ReadOnly, t.ReadOnly != nil && *t.ReadOnly
	const sayIt = "Say in the first sentence what it changes, and whether that can be undone."
	f := Finding{Rule: SilentMutation}
	switch silent := !speaksOfChange(t.Description) && !english.IsSurelyForeign(t.Description); {
	case hintsReading && worded.Mutates() && !effect.IsVague(named.Base) && named.Action.Mutates() && described != effect.Reads:
		f.Problem = fmt.Sprintf("its readOnlyHint is true, but its name says %q", named.Base)
		f.Fix = "Set readOnlyHint to false, since clients may skip approval for it. If it only reads, rename it."
	case hintsReading:
		return nil
	case hintsChange && silent && (described == effect.Reads || named.Action == effect.Reads):
		f.Problem, f.Fix = "its annotations say that it makes changes, but its description speaks of none", sayIt+" If it only reads, set readOnlyHint to true."
	case silent && described == effect.Reads && worded.Mutates():
		f.Problem, f.Fix = fmt.Sprintf("its name says %q, but its description speaks only of reading", named.Base), sayIt+" If it only reads, rename it."
	case named.Action == effect.Reads && isLookUp(named.Base) && (described == effect.Removes || described == effect.Changes && !opensVaguely(t.Description) || changesOnTheSide(t.Description)):
		f.Problem = fmt.Sprintf("its name says %q, but its description says that it makes a change", named.Base)
		f.Fix = "Name it for the change, or split the change off into a tool of its own."
	default:
		return nil
	}
	return []Finding{f}
}

func isLookUp(base string) bool {
	return slices.Contains([]string{"get", "fetch", "retrieve", "read", "list", "find", "search", "show", "view", "lookup", "check"}, base)
}

func opensVaguely(description string) bool {
	_, first := english.Opening(description)
	words := english.LowerWords(first)
	return len(words) == 0 || effect.IsVague(english.Singular(words[0])) || effect.IsNoun(english.Singular(words[0]))
}

// changesOnTheSide finds a second verb that has the tool as its subject: "Gets a message and marks it as read", "Also deletes the draft".
func changesOnTheSide(description string) bool {
	words := english.LowerWords(description)
	for i := 1; i+1 < len(words); i++ {
		base := english.Singular(words[i])
		if slices.Contains([]string{"and", "also", "then"}, words[i-1]) && effect.OfWord(words[i]).Mutates() && !effect.IsNoun(base) && !effect.IsVague(base) &&
			(base != words[i] && english.IsArticle(words[i+1]) || slices.Contains([]string{"it", "them"}, words[i+1]) && !slices.Contains(words[:i], "you")) {
			return true
		}
	}
	return false
}

// speaksOfChange reports whether a description has a verb of change in any form. A word that is as often a noun does not count.
func speaksOfChange(description string) bool {
	return strings.Contains(strings.ToLower(description), "side effect") || slices.ContainsFunc(english.LowerWords(description), func(word string) bool {
		stem := strings.TrimSuffix(strings.TrimSuffix(word, "ing"), "ed")
		return slices.ContainsFunc([]string{word, stem, stem + "e"}, func(form string) bool {
			return effect.OfWord(form).Mutates() && (stem != word || !effect.IsThing(english.Singular(form)))
		})
	})
}
