// Package distractor finds, for each case, truthful tools that resemble its
// target and are wrong for it: one of each family, from the registry where it
// has one, and else made by a recipe. It also keeps a user's review of them.
package distractor

import (
	"maps"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// family tells the registry's own members of one family. Its generated ones are in recipes.yaml.
type family struct {
	name pool.Type
	// overlap says how a real tool is of this family in a request, and "" if it is not.
	overlap func(r *request, other neighbour) string
}

// families stand in the order in which they choose, the most particular first, since a real tool serves a case in only one.
var families = []family{
	{pool.Deprecated, deprecatedAlias},
	{pool.Permission, permissionMismatch},
	{pool.Premature, prematureTool},
	{pool.Lexical, lexicalNeighbour},
	{pool.ParameterTwin, parameterTwin},
	{pool.Domain, domainNeighbour},
}

// Selection is the distractors of some cases.
type Selection struct {
	// Distractions go by case, and then in the order of pool.Families.
	Distractions []pool.Distraction
	// Generated holds the tools of theirs that the registry lacks, by name.
	Generated []pool.Entry
	// Notes tell the user of review entries that no longer apply.
	Notes []string
}

// Select finds the distractors of cases, and lays the user's review over them.
// A case's distractors depend on no other case, apart from a description edited in the review.
func (g *Registry) Select(cases []suite.Case, review *Review) (*Selection, error) {
	s := &selector{Registry: g, catalog: newCatalog(g), review: review, descriptions: map[string]*entry{}}
	found := &Selection{}
	for i := range cases {
		r := g.request(&cases[i])
		if r == nil {
			continue
		}
		picks := s.pick(r)
		for _, name := range pool.Families {
			d, err := s.reviewed(r, name, picks[name])
			if err != nil {
				return nil, err
			}
			if d.Tool != "" {
				found.Distractions = append(found.Distractions, d)
			}
		}
	}
	found.Generated, found.Notes = s.generated(found.Distractions), review.unused()
	return found, nil
}

type selector struct {
	*Registry
	catalog *catalog
	review  *Review
	// descriptions holds, by generated tool, the review entry whose description it takes.
	descriptions map[string]*entry
}

// choice is a tool with the reason why it is wrong.
type choice struct{ tool, reason string }

func (s *selector) pick(r *request) map[pool.Type]choice {
	picks := make(map[pool.Type]choice, len(families))
	left := s.neighbours(r)
	for _, f := range families {
		for i, other := range left {
			if overlap := f.overlap(r, other); overlap != "" {
				picks[f.name], left = choice{other.Name, r.whyWrong(overlap, other.known)}, slices.Delete(left, i, i+1)
				break
			}
		}
		if _, picked := picks[f.name]; picked {
			continue
		}
		if d := s.catalog.firstWrongFor(r, f.name); d != nil {
			picks[f.name] = choice{d.name, d.reason}
		}
	}
	return picks
}

func (s *selector) generated(distractions []pool.Distraction) (entries []pool.Entry) {
	used := map[string]*draft{}
	for _, d := range distractions {
		if made := s.catalog.byName[d.Tool]; made != nil {
			used[d.Tool] = made
		}
	}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		e, madeBy := used[name].entry(), "rule"
		if own := s.descriptions[name]; own != nil && own.Description != e.Description || used[name].custom {
			madeBy = "user"
			if own != nil {
				e.Description = own.Description
			}
		}
		e.Origin = pool.Origin{MadeBy: madeBy, Probe: e.Seal()}
		entries = append(entries, e)
	}
	return entries
}
