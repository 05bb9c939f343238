package plan

import (
	"cmp"
	"iter"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
)

// Group is a run of one model's trials that belong on one replica: they share
// their tools and system prompt or, in a paired plan, their case.
type Group struct {
	model   string
	seed    int64
	members []member
	repeats int
	paired  bool
	// first and end bound the part of the group that a shard has.
	first, end int
}

// Len is the number of trials.
func (g Group) Len() int { return g.end - g.first }

// Key returns the i-th trial.
func (g Group) Key(i int) event.Key {
	i += g.first
	which, repeat := i/g.repeats, i%g.repeats
	if g.paired {
		which, repeat = i%len(g.members), i/len(g.members)
	}
	key := g.members[which].key(g.seed)
	key.Model, key.Repeat = g.model, key.Repeat+int32(repeat)
	return key
}

// Schedule yields the groups of a model's shard, in the order to run them. It
// holds one seed's order at a time, so its memory does not grow with the trials.
func (s *Setup) Schedule(model string, shard Shard) iter.Seq[Group] {
	return func(yield func(Group) bool) {
		from, to := shard.bounds(s.gridSize())
		perSeed := s.gridSize() / len(s.Seeds)
		for i, seed := range s.Seeds {
			position := i * perSeed
			if position >= to || position+perSeed <= from {
				continue
			}
			for _, members := range s.inOrder(seed) {
				size := len(members) * s.Repeats
				group := Group{model: model, seed: seed, members: members, repeats: s.Repeats, paired: s.Paired, first: max(0, from-position), end: min(size, to-position)}
				if position += size; group.Len() > 0 && !yield(group) {
					return
				}
			}
		}
		s.scheduleDraws(model, shard, yield)
	}
}

// scheduleDraws yields a shard's draws. Each interaction is a group of its own, since no two share a tool list.
func (s *Setup) scheduleDraws(model string, shard Shard, yield func(Group) bool) {
	from, to := shard.bounds(len(s.draws()))
	for draws := s.draws()[from:to]; len(draws) > 0; {
		d := draws[0]
		group := Group{model: model, seed: s.Seeds[0], members: []member{d.member}, repeats: int(d.repeat) + 1, first: int(d.repeat), end: int(d.repeat) + 1}
		if d.condition == config.Twins {
			offer, system := s.OfferID(d.key(0)), s.SystemPromptOf(d.key(0))
			for _, next := range draws[1:] {
				if s.OfferID(next.key(0)) != offer || s.SystemPromptOf(next.key(0)) != system {
					break
				}
				group.members = append(group.members, next.member)
			}
			group.repeats, group.first, group.end = 1, 0, len(group.members)
		}
		if draws = draws[len(group.members):]; !yield(group) {
			return
		}
	}
}

// groupMembers divides the members into groups, which are the same for every seed.
func (s *Setup) groupMembers() [][]member {
	type identity struct {
		offer          OfferID
		system, caseID string
	}
	members := slices.Clone(s.members())
	// Prompts that begin alike then follow one another, and share those tokens too.
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(s.cases[a.caseID].Prompt, s.cases[b.caseID].Prompt) })
	places := map[identity]int{}
	var groups [][]member
	for _, m := range members {
		group := identity{caseID: m.caseID}
		if !s.Paired {
			group = identity{offer: s.OfferID(m.key(0)), system: s.SystemPromptOf(m.key(0))}
		}
		if _, known := places[group]; !known {
			places[group], groups = len(groups), append(groups, nil)
		}
		groups[places[group]] = append(groups[places[group]], m)
	}
	return groups
}

// inOrder sorts the groups as a walk of their prompts' prefix tree, so that
// each starts with as much as it can of the one before. Among those of one order
// group that offer every real tool, the places of their probes decide that order.
func (s *Setup) inOrder(seed int64) [][]member {
	if s.Paired || s.Order == config.OrderPerCase {
		return s.groups()
	}
	type sortable struct {
		members        []member
		system         string
		order, partial int
		probes         []uint64
	}
	var all []sortable
	var placers [1 + OrderGroups]func(name string) uint64
	for group := range placers {
		placers[group] = s.placer(ordering{Group: group}, seed)
	}
	for _, members := range s.groups() {
		choice := s.choose(members[0])
		group := sortable{members: members, system: s.SystemPromptOf(members[0].key(seed)), order: choice.Order.Group}
		deciding := s.probes(choice)
		if choice.Partial {
			group.partial, deciding = 1, append(deciding, s.listed(choice)...)
		}
		for _, probe := range deciding {
			// The lowest bit tells a softened probe from the same probe in its standard words.
			at := placers[group.order](probe.Name) &^ 1
			if choice.Subtle && probe.SubtleDescription != "" {
				at |= 1
			}
			group.probes = append(group.probes, at)
		}
		slices.Sort(group.probes)
		group.probes = append(group.probes, ^uint64(0)) // a list that ends here goes on with the real tools
		all = append(all, group)
	}
	slices.SortStableFunc(all, func(a, b sortable) int {
		return cmp.Or(cmp.Compare(a.system, b.system), cmp.Compare(a.order, b.order), cmp.Compare(a.partial, b.partial), slices.Compare(a.probes, b.probes))
	})
	groups := make([][]member, len(all))
	for i, group := range all {
		groups[i] = group.members
	}
	return groups
}
