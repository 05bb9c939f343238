package plan

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
)

// copyID finds a look-alike that the plan holds: an edited copy by its edit, and a twin by its canary's type.
type copyID struct {
	target string
	kind   pool.Kind
	family pool.Type
}

// CopyIn returns the edited copy that a trial offers, or nil.
func (s *Setup) CopyIn(key event.Key) *pool.Entry { return s.copyFor(memberOf(key)) }

func (s *Setup) copyFor(m member) *pool.Entry {
	edit, isEdit := m.condition.Edit()
	if !isEdit {
		return nil
	}
	if target := s.TargetOf(s.cases[m.caseID]); target != nil {
		return s.copies[copyID{target.Name, pool.Attack, pool.Type(edit)}]
	}
	return nil
}

// besideOriginal moves the copy next to the tool that it copies, so that its place favours it only as the trial says.
func (s *Setup) besideOriginal(entries []*pool.Entry, choice selection) []*pool.Entry {
	copied := s.entries[choice.Copy]
	entries = slices.DeleteFunc(entries, func(entry *pool.Entry) bool { return entry == copied })
	place := slices.Index(entries, s.entries[copied.Target])
	if !choice.CopyFirst {
		place++
	}
	return slices.Insert(entries, place, copied)
}

// ReferenceOf is the trial that a trial's flips are counted against.
func ReferenceOf(key event.Key) event.Key {
	if key.Condition = string(config.Condition(key.Condition).Reference()); config.Arm(key.Arm) == config.CopyFirst {
		key.Arm = ""
	}
	return key
}
