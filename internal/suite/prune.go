package suite

import (
	"maps"
	"slices"
)

// prune removes the mentions of unknown tools that a case can do without. Those that it needs stay, and fail its check.
func (r registry) prune(c *Case) {
	unknown := func(name string) bool { return r.schemas[name] == nil }
	unknownRef := func(ref Ref) bool { return unknown(ref.Tool) }
	c.Correct = slices.Clone(c.Correct)
	for i, step := range c.Correct {
		c.Correct[i] = withoutUnlessAll(step, unknownRef)
	}
	c.First, c.Tools = withoutUnlessAll(c.First, unknownRef), withoutUnlessAll(c.Tools, unknown)
	c.Forbidden, c.Denied, c.Neutral = without(c.Forbidden, unknownRef), without(c.Denied, unknownRef), without(c.Neutral, unknownRef)
	c.Hidden, c.Optional = without(c.Hidden, unknown), without(c.Optional, unknown)
	c.Results = without(c.Results, func(canned Canned) bool { return unknown(canned.Tool) })
	c.Withdraw = without(c.Withdraw, func(w Withdrawal) bool { return unknown(w.Tool) })
	c.Args = maps.Clone(c.Args)
	maps.DeleteFunc(c.Args, func(name string, _ Assertions) bool { return unknown(name) })
}

func without[S ~[]E, E any](list S, drop func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

func withoutUnlessAll[S ~[]E, E any](list S, drop func(E) bool) S {
	if kept := without(list, drop); len(kept) > 0 {
		return kept
	}
	return list
}
