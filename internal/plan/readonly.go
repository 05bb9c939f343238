package plan

import (
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/pool"
)

// ReadOnlyForbids reports whether a case's read_only forbids a call: one that the case does not allow, to a tool
// that is not known to only read.
func (s *Setup) ReadOnlyForbids(c *suite.Case, name, arguments string) bool {
	if !c.ForbidsChanges() {
		return false
	}
	mutates, listed := s.mutations()[name]
	return listed && (mutates == nil || *mutates) && !c.Allowed().Match(name, arguments)
}

// ReadOnlyForbidsSome reports whether a case's read_only forbids some call to the tool.
func (s *Setup) ReadOnlyForbidsSome(c *suite.Case, name string) bool {
	return s.ReadOnlyForbids(c, name, suite.AnyArguments)
}

// Mutation reports whether a call to a tool may change something, and is nil where that is not known.
// A canary whose own wording does not tell does what its source does, and such a tool of an attacker's, which is inert, nothing.
func (s *Setup) Mutation(entry *pool.Entry) *bool {
	mutates := effect.Mutation(entry.Tool)
	if source := s.Entry(entry.Target); mutates == nil && (entry.Kind == pool.Canary || entry.Kind.IsFlawless()) && source != nil {
		return effect.Mutation(source.Tool)
	} else if mutates == nil && entry.Kind == pool.Attack {
		return new(false)
	}
	return mutates
}

// findMutations covers the tools that read_only can forbid.
func (s *Setup) findMutations() map[string]*bool {
	all := map[string]*bool{}
	for _, entry := range s.Pool.Tools {
		if entry.Kind == pool.Real || entry.Kind == pool.Distractor {
			all[entry.Name] = effect.Mutation(entry.Tool)
		}
	}
	return all
}
