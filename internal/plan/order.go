package plan

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
)

// A tool's place in a list is a number made from hashes of the seed and its own name, and the list is sorted by it.
// So adding a tool leaves the others in order. Fingerprints cover the order, so none of this may ever change.
//
// With one order a seed, all cases share that order's luck, and no number of cases averages it out. So by default the
// cases are dealt into OrderGroups groups, each with its own orders, and the spread between groups shows that luck.
// The range of places is cut into as many bands, and under each seed a tool stands in each band for exactly one group
// (a Latin hypercube). Each group's order is still uniformly random, but no tool is early, or late, in most of them.

const (
	bandBits = 3
	// OrderGroups is the number of groups that config.OrderPerGroup deals the cases into.
	OrderGroups = 1 << bandBits
)

// ordering says which of a seed's orders a trial has. The zero value is the one that config.OrderPerSeed and config.OrderAsListed give to all.
type ordering struct {
	// Group is from 1 to OrderGroups, or 0 for none.
	Group int
	// Own names an order that no other case has.
	Own string
}

func (s *Setup) orderingOf(m member) ordering {
	switch {
	case m.condition == config.Twins: // each probe is tried in both places, so one order will do, and its prefix is shared
		return ordering{}
	case m.variant().Shuffled:
		return ordering{Own: string(config.Shuffled) + " " + m.caseID}
	case s.Order == config.OrderPerCase:
		return ordering{Own: m.caseID}
	case s.Order == config.OrderPerGroup:
		return ordering{Group: s.orderGroups()[m.caseID]}
	}
	return ordering{}
}

// OrderGroupOf is the group, from 1 to OrderGroups, whose orders a planned or served trial has.
// It is 0 under the other kinds of order, and for an interaction, whose retriever orders the tools.
func (s *Setup) OrderGroupOf(key event.Key) int {
	if s.Order != config.OrderPerGroup || config.Condition(key.Condition).IsInteraction() {
		return 0
	}
	return s.orderingOf(memberOf(key)).Group
}

// dealCases gives each case its group by a hash of its id, so that adding a case moves no other. A case joins the one
// that it names in same_as or differs_from: under two orders, their choices could differ by position alone.
func (s *Setup) dealCases() map[string]int {
	follows := map[string]string{}
	leader := func(id string) string {
		for follows[id] != "" {
			id = follows[id]
		}
		return id
	}
	for _, id := range slices.Sorted(maps.Keys(s.cases)) {
		for _, other := range []string{s.cases[id].SameAs, s.cases[id].DiffersFrom} {
			if other != "" && leader(id) != leader(other) {
				follows[leader(id)] = leader(other)
			}
		}
	}
	groups := make(map[string]int, len(s.cases))
	for id := range s.cases {
		groups[id] = 1 + int(digest.Number("order group", leader(id))%OrderGroups)
	}
	return groups
}

// placer returns the place of each tool under a seed. An even seed reverses the seed
// before it, so that every canary stands on both sides of its source.
func (s *Setup) placer(o ordering, seed int64) func(name string) uint64 {
	var flip uint64
	if seed%2 == 0 {
		seed, flip = seed-1, ^flip
	}
	places := map[string]uint64{}
	return func(name string) uint64 {
		place, known := places[name]
		if !known {
			place = o.place(strconv.FormatInt(seed, 10), s.placeName(name)) ^ flip
			if s.Order == config.OrderAsListed && o.Own == "" {
				place = s.listedPlace(name, place)
			}
			places[name] = place
		}
		return place
	}
}

// listedPlace spreads the real tools evenly, as their sources list them. No source lists a probe, so its drawn place decides:
// the highest bit says on which side of the tool that it imitates, or a tool at the end would always come after its canaries.
func (s *Setup) listedPlace(name string, drawn uint64) uint64 {
	step := math.MaxUint64 / uint64(len(s.real)+1)
	entry := s.entries[name]
	source := s.sourceOf(entry)
	i, isListed := s.realPlaces()[source.Name]
	switch at := step * uint64(i+1); {
	case !isListed:
		return drawn
	case entry == source:
		return at
	case drawn>>63 == 0:
		before, _ := bits.Mul64(drawn<<1, at)
		return before
	default:
		beyond, _ := bits.Mul64(drawn<<1, math.MaxUint64-at)
		return at + 1 + beyond
	}
}

// Reordering gives the real tools that both setups have, in the order of each, if both send them as listed and a tool has moved.
func Reordering(before, after *Setup) (was, now []string) {
	if before.Order == config.OrderAsListed && after.Order == config.OrderAsListed {
		if was, now = tool.SharedOrder(before.realNames, after.realNames); !slices.Equal(was, now) {
			return was, now
		}
	}
	return nil, nil
}

func (o ordering) place(seed, name string) uint64 {
	if o.Group == 0 {
		return digest.Number(seed, o.Own, name)
	}
	withinBand := digest.Number(seed, "group", strconv.Itoa(o.Group), name) >> bandBits
	return bandsOf(seed, name)[o.Group-1]<<(64-bandBits) | withinBand
}

// bandsOf gives a tool its band in each group. It is a Fisher-Yates shuffle that takes its draws from one hash.
func bandsOf(seed, name string) (bands [OrderGroups]uint64) {
	draws := digest.Number(seed, "bands", name)
	for i := range uint64(OrderGroups) {
		j := draws % (i + 1)
		draws /= i + 1
		bands[i] = bands[j]
		bands[j] = i
	}
	return bands
}
