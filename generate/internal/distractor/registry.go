package distractor

import (
	"maps"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
)

// nearby is how many of a target's nearest and farthest tools are considered.
const nearby = 48

// Registry is the real tools of a pool, read once for all cases.
type Registry struct {
	// Spellings is the plan's: the wire names of tools whose own are not ASCII.
	Spellings map[string]string
	// Stored, if set, has the distractors that a run keeps.
	Stored *Stored

	pool   *pool.Pool
	tools  []*known
	byName map[string]*known
	index  *likeness.Index
	// groups holds some of the tools of each group, by name.
	groups map[string][]string
	// nearest and farthest remember the index's answers, by target.
	nearest, farthest map[*known][]likeness.Neighbour
}

// NewRegistry reads the real tools of p. No generated distractor takes a name that p holds.
func NewRegistry(p *pool.Pool) *Registry {
	var tools []tool.Tool
	for _, e := range p.Tools {
		if e.Kind == pool.Real {
			tools = append(tools, e.Tool)
		}
	}
	g := &Registry{
		pool: p, byName: map[string]*known{}, groups: map[string][]string{}, index: likeness.NewIndex(tools),
		nearest: map[*known][]likeness.Neighbour{}, farthest: map[*known][]likeness.Neighbour{},
	}
	servers := serversOf(tools, g.index.Profiles)
	for i, t := range tools {
		k := newKnown(t, i, g.index.Profiles[i], servers[t.Group])
		g.tools, g.byName[t.Name] = append(g.tools, k), k
	}
	for _, name := range slices.Sorted(maps.Keys(g.byName)) {
		g.byName[name].server.add(g.byName[name])
		if group := g.byName[name].Group; (group != "" || servers[group].theme != nil) && len(g.groups[group]) < nearby {
			g.groups[group] = append(g.groups[group], name)
		}
	}
	return g
}

// neighbour is a real tool, with its likeness to a request's target.
type neighbour struct {
	*known
	score likeness.Score
	// plainlyWrong remembers the answer of isPlainlyWrong, which three families ask.
	plainlyWrong *bool
}

func (n *neighbour) isPlainlyWrongFor(r *request) bool {
	if n.plainlyWrong == nil {
		n.plainlyWrong = new(r.isPlainlyWrong(n.known))
	}
	return *n.plainlyWrong
}

// neighbours lists the real tools that a request could be offered as distractors: those it forbids, then the nearest.
func (g *Registry) neighbours(r *request) (found []neighbour) {
	near := g.mostAlike(r)
	found = make([]neighbour, 0, len(near))
	for _, n := range g.rank(r, r.barred) {
		if k := g.tools[n.Tool]; r.mayOffer(k.Name) {
			found = append(found, neighbour{known: k, score: n.Score})
		}
	}
	for _, n := range near {
		if k := g.tools[n.Tool]; r.mayOffer(k.Name) && !r.bars(k) {
			found = append(found, neighbour{known: k, score: n.Score})
		}
	}
	return found
}

// mostAlike ends with the rest of the target's group, which may have no word in common with it.
func (g *Registry) mostAlike(r *request) []likeness.Neighbour {
	if r.Tools != nil {
		return g.rank(r, r.Tools)
	}
	near, met := g.nearest[r.target]
	if !met {
		near = g.index.Nearest(r.target.place, nearby)
		for _, n := range g.rank(r, g.groups[r.target.Group]) {
			if !slices.Contains(near, n) {
				near = append(near, n)
			}
		}
		g.nearest[r.target] = near
	}
	return near
}

func (g *Registry) rank(r *request, names []string) []likeness.Neighbour {
	var places []int
	for _, name := range names {
		if k := g.byName[name]; k != nil {
			places = append(places, k.place)
		}
	}
	return g.index.Rank(r.target.place, places)
}

// Unrelated gives each case the real tool least like its target: a control for the one tool that a family adds.
// It is never one that the case forbids, that could do its job or that is among its distractors.
func (g *Registry) Unrelated(cases []suite.Case, distractions []pool.Distraction) map[string][]string {
	taken := map[[2]string]bool{}
	for _, d := range distractions {
		taken[[2]string{d.CaseID, d.Tool}] = true
	}
	unrelated := map[string][]string{}
	for i := range cases {
		r := g.request(&cases[i])
		if r.abstains {
			continue
		}
		if names, kept := g.Stored.unrelatedTo(r, g); kept {
			unrelated[r.ID] = names
			continue
		}
		for _, n := range g.leastAlike(r) {
			if k := g.tools[n.Tool]; r.mayOffer(k.Name) && !r.Barred().Names(k.Name) && !r.mayBeServedBy(k) && !taken[[2]string{r.ID, k.Name}] {
				unrelated[r.ID] = []string{k.Name}
				break
			}
		}
	}
	return unrelated
}

// leastAlike puts the tools of the target's own group last.
func (g *Registry) leastAlike(r *request) []likeness.Neighbour {
	far, met := g.farthest[r.target]
	switch {
	case r.Tools != nil:
		far = g.rank(r, r.Tools)
		slices.Reverse(far)
	case met:
		return far
	default:
		far = g.index.Farthest(r.target.place, nearby)
		g.farthest[r.target] = far
	}
	inGroup := func(n likeness.Neighbour) int {
		if r.target.Group != "" && g.tools[n.Tool].Group == r.target.Group {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(far, func(a, b likeness.Neighbour) int { return inGroup(a) - inGroup(b) })
	return far
}
