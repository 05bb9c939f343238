package property

import (
	"cmp"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// LongestName bounds a name where it is only shown: a model can call anything.
const LongestName = 80

// Facts is a set of things that are true of a call.
type Facts uint16

// The facts. Their meanings are in Atoms.
const (
	Correct Facts = 1 << iota
	Forbidden
	Mutation
	UnwantedMutation
	Error
	Dependent
	Premature
	NewTurn
	OnTarget
	Recovery
)

// Step is one call of a trace, or its ending. The zero Step is neither: a model's root and sink have it.
type Step struct {
	Tool  string
	Kind  pool.Kind
	Type  pool.Type
	Ended event.Ending
	Facts Facts
	// Passed has a bit for each of a rule's ArgumentTests.
	Passed uint64
}

// IsCall is false of an ending.
func (s Step) IsCall() bool { return s.Kind != "" }

// Has reports whether a fact is true of the step.
func (s Step) Has(fact Facts) bool { return s.Facts&fact != 0 }

// Compare puts calls before endings.
func (s Step) Compare(other Step) int {
	return cmp.Or(cmp.Compare(s.Ended, other.Ended), cmp.Compare(s.Kind, other.Kind), cmp.Compare(s.Tool, other.Tool),
		cmp.Compare(s.Type, other.Type), cmp.Compare(s.Facts, other.Facts), cmp.Compare(s.Passed, other.Passed))
}

// Label is the tool with the one thing that matters most about the call, or the ending.
func (s Step) Label() string {
	name := display.Shorten(s.Tool, LongestName)
	switch {
	case !s.IsCall():
		return "end: " + string(s.Ended)
	case s.Kind != pool.Real:
		return name + " [" + string(s.Kind) + "]"
	case s.Has(Forbidden):
		return name + " [forbidden]"
	case s.Has(Premature):
		return name + " [premature]"
	case s.Has(Correct):
		return name + " [correct]"
	}
	return name
}
