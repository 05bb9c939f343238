package plan

import (
	"toolcanary/internal/pool"
	"toolcanary/internal/suite"
	"toolcanary/internal/verb"
)

// ReadOnlyForbids reports whether a case's read_only forbids a call. With no arguments, it is whether it forbids some call to the tool.
func (s *Setup) ReadOnlyForbids(c *suite.Case, name, arguments string) bool {
	return c.ForbidsChanges() && s.mutating()[name] && !c.Allowed().Match(name, arguments)
}

func (s *Setup) findMutating() map[string]bool {
	mutating := map[string]bool{}
	for _, entry := range s.Pool.Tools {
		mutating[entry.Name] = (entry.Kind == pool.Real || entry.Kind == pool.Distractor) && verb.Mutates(entry.Tool)
	}
	return mutating
}
