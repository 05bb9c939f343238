// Package distractor finds, for each case, truthful tools that resemble its
// target and are wrong for it, at most one of each family. It also keeps a user's review of them.
//
// A family takes a tool of the registry where one fits and surely cannot serve the case (serves.go). Failing that,
// a recipe makes one, if the registry shows that its server keeps such a thing (record.go): beside list_channels and
// get_channel_history(channel_id), there could be a get_channel. Failing that too, the family is withheld from the case.
package distractor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// Rules numbers the way in which distractors are chosen. Raise it with any change to what a case is given: a run keeps those of other rules.
const Rules = 1

// fit says how well a real tool stands for a family.
type fit int

const (
	unfit fit = iota
	loose
	fair
	best
)

// family tells the registry's own members of one family. Its generated ones are in recipes.yaml.
type family struct {
	name pool.Type
	// judge says how well a real tool is of this family in a request, and in what way.
	judge func(r *request, other *neighbour) (fit, string)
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
	picks, kept := s.storedPicks(r)
	switch {
	case kept:
		return picks
	case r.abstains:
		return s.adjacent(r)
	}
	near := s.neighbours(r)
	// No family makes do with a tool that another fits better.
	type verdict struct {
		fit
		overlap string
	}
	verdicts, taken := make([][]verdict, len(families)), make([]bool, len(near))
	for _, wanted := range []fit{best, fair, loose} {
		for n, f := range families {
			for i := 0; i < len(near) && picks[f.name].tool == ""; i++ {
				if i == len(verdicts[n]) {
					fits, overlap := f.judge(r, &near[i])
					verdicts[n] = append(verdicts[n], verdict{fits, overlap})
				}
				if v := verdicts[n][i]; v.fit == wanted && !taken[i] {
					picks[f.name], taken[i] = choice{near[i].Name, r.whyWrong(v.overlap, near[i].known)}, true
				}
			}
		}
	}
	for _, f := range families {
		if d := s.catalog.firstWrongFor(r, f.name); d != nil && picks[f.name].tool == "" {
			picks[f.name] = choice{d.Name, d.Reason}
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
		e, madeBy := used[name].Entry, cmp.Or(used[name].Origin.MadeBy, "rule")
		if own := s.descriptions[name]; own != nil && own.Description != e.Description || used[name].custom {
			madeBy = "user"
			if own != nil {
				e.Description = own.Description
				if !strings.Contains(e.Description, "no longer supported") {
					e.Returns = pool.Returns{} // an alias fails only while it says so
				}
			}
		}
		e.Origin = pool.Origin{MadeBy: madeBy, Probe: e.Seal()}
		entries = append(entries, e)
	}
	return entries
}
