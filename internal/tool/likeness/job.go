package likeness

import (
	"slices"

	"toolcanary/internal/tool"
)

// Confusable is NearDuplicates without the pairs that a careful reader tells apart: names that differ in number, and
// first sentences of the same words about different objects, as "Create a link between issues" and "Create an issue with a link".
func (p *Profile) Confusable(other *Profile) bool {
	if p.SameName(other) {
		return p.plurals == other.plurals
	}
	return p.SameDescription(other) && (p.head.Within(other.head) || other.head.Within(p.head))
}

// SameJob reports whether other could stand in for own. It asks more than Confusable, which two badly
// described tools also meet: their names must not differ in a word each, as cancel_plan and pause_plan do,
// and a word that only one name has must be in the other tool's first sentence.
func SameJob(other, own tool.Tool) bool {
	p, q := ProfileOf(other), ProfileOf(own)
	onlyP, onlyQ := p.Name.without(q.Name, anyAction), q.Name.without(p.Name, anyAction)
	return !other.IsDeprecated() && p.mutates == q.mutates && p.SameDescription(q) && p.Confusable(q) &&
		(len(onlyP) == 0 || len(onlyQ) == 0) && onlyP.Within(q.Opening) && onlyQ.Within(p.Opening)
}

// anyAction are the verbs of a name that stand for several actions.
var anyAction = Words{"manage", "write"}

// possessive is what the apostrophe of "a user's" leaves as a word.
var possessive = Words{"s"}

// SaysNoMoreThan reports whether p's description would fit other as well: it has no word that other's first
// sentence, name and parameters lack, and the descriptions leave out what sets the names apart.
// "Stop a subscription." says no more than "Stop billing for a subscription." if its tool is cancel_subscription.
func (p *Profile) SaysNoMoreThan(other *Profile) bool {
	const fewestShared = 2
	switch {
	case p.mutates != other.mutates || p.Opening.Shared(other.Opening) < fewestShared,
		len(p.Description.without(other.Opening, other.Name, other.takes, possessive)) > 0,
		other.head.without(p.head).Shared(p.Opening) > 0: // "a field in a table" and "a table with a field"
		return false
	}
	mine, theirs := p.Name.without(other.Name), other.Name.without(p.Name)
	if p.object != other.object {
		return !mine.Within(p.Description) && !other.standsApart(p)
	}
	return !mine.Within(p.Description) || len(mine) > 0 && !theirs.Within(other.Description)
}

func (w Words) without(others ...Words) Words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool {
		return slices.ContainsFunc(others, func(other Words) bool { return other.Has(word) })
	})
}
