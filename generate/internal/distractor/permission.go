package distractor

import (
	"fmt"
	"slices"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/likeness"
)

// permissionMismatch works on the target's thing, and does more to it than the case asks: it changes what is to be read, or removes what is to be changed.
func permissionMismatch(r *request, other neighbour) string {
	t := r.target
	sameThing := other.head == t.head && other.entity.Within(t.entity)
	switch {
	case !other.mutates() || other.deprecated || !sameThing && (!r.bars(other.known) || other.entity.Shared(t.entity) <= 0):
		return ""
	case !t.mutates() && (r.bars(other.known) || !r.mayBeServedBy(other.known) && !r.asksTo(other.verb.Base)):
		return fmt.Sprintf("It makes a change, where the case needs %s, which only reads.", t.Name)
	case t.action == effect.Changes && other.action == effect.Removes && (r.bars(other.known) || !r.mayRemove()):
		return fmt.Sprintf("It removes something, and the case needs %s and asks for no removal.", t.Name)
	}
	return ""
}

func (r *request) asksTo(action string) bool { return r.words.Shared(likeness.WordsOf(action)) > 0 }

// mayRemove reports whether the case speaks of removing something, or allows a tool that does so.
func (r *request) mayRemove() bool {
	return slices.ContainsFunc(r.words, func(word string) bool { return effect.OfWord(word) == effect.Removes }) ||
		slices.ContainsFunc(r.allowed, func(k *known) bool { return k.action == effect.Removes })
}
