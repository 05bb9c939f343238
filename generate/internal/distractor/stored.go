package distractor

import (
	"slices"

	"toolcanary/internal/tool/pool"
)

// Stored is what a run was given under other Rules. The run keeps it, so that its finished trials still fit.
type Stored struct {
	// Distractions has an entry, perhaps empty, for each case that was given its distractors.
	Distractions map[string][]pool.Distraction
	Generated    []pool.Entry
	Unrelated    map[string][]string
}

// storedPicks gives the run's own distractors of a case. It has none to keep for a new case, or once one of them is gone or no longer wrong.
func (s *selector) storedPicks(r *request) (picks map[pool.Type]choice, kept bool) {
	picks = map[pool.Type]choice{}
	if s.Stored == nil {
		return picks, false
	}
	stored, kept := s.Stored.Distractions[r.ID]
	for _, d := range stored {
		made := s.catalog.byName[d.Tool]
		if d.Target != r.targetName() || (made == nil || made.recipe != nil) && (s.byName[d.Tool] == nil || !r.mayOffer(d.Tool)) {
			return map[pool.Type]choice{}, false
		}
		picks[d.Family] = choice{d.Tool, d.Reason}
	}
	return picks, kept && (stored != nil || r.abstains)
}

func (s *Stored) unrelatedTo(r *request, g *Registry) (names []string, kept bool) {
	if s != nil {
		names = s.Unrelated[r.ID]
	}
	return names, names != nil && !slices.ContainsFunc(names, func(name string) bool { return g.byName[name] == nil || !r.mayOffer(name) })
}
