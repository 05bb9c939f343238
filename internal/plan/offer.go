package plan

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/pool"
	"toolcanary/internal/tool"
)

// Offer is the list of tools that a trial shows its model.
type Offer struct {
	// Entries are the pool's tools, in the order shown.
	Entries []*pool.Entry
	// Shown holds the same tools as the model sees them: under their wire names, and softened if subtle.
	Shown []tool.Tool
}

// Names lists the offered tools by their names in the pool.
func (o Offer) Names() []string {
	names := make([]string, len(o.Entries))
	for i, entry := range o.Entries {
		names[i] = entry.Name
	}
	return names
}

// Offer returns the tools of a trial.
func (s *Setup) Offer(key event.Key) Offer {
	choice := s.choose(memberOf(key))
	entries := slices.Concat(s.real, s.probes(choice))
	place := placer(key.Seed, choice.OrderCase)
	slices.SortFunc(entries, func(a, b *pool.Entry) int { return cmp.Compare(place(a.Name), place(b.Name)) })
	return s.Show(entries, key)
}

func (s *Setup) probes(choice selection) (probes []*pool.Entry) {
	for _, source := range choice.Sources {
		for _, probe := range s.probesOf[source] {
			if slices.Contains(choice.Types, probe.Type) && !slices.Contains(choice.Withheld, probe.Name) {
				probes = append(probes, probe)
			}
		}
	}
	return probes
}

// Show presents entries as the trial's condition does.
func (s *Setup) Show(entries []*pool.Entry, key event.Key) Offer {
	offer := Offer{Entries: entries, Shown: make([]tool.Tool, len(entries))}
	for i, entry := range entries {
		offer.Shown[i] = tool.Tool{Name: s.wireNames[entry.Name], Description: entry.Description, Schema: entry.Schema}
		if config.Condition(key.Condition) == config.Subtle {
			offer.Shown[i].Description = cmp.Or(entry.SubtleDescription, entry.Description)
		}
	}
	return offer
}

// OfferID is equal for trials that are sure to have the same offer.
type OfferID struct {
	selection int
	seed      int64
}

// OfferID is far cheaper than Offer.
func (s *Setup) OfferID(key event.Key) OfferID {
	s.numbering.Lock()
	defer s.numbering.Unlock()
	m := memberOf(key)
	number, known := s.numbering.byMember[m]
	if !known {
		choice := doc.Compact(s.choose(m))
		if number, known = s.numbering.bySelection[choice]; !known {
			number = len(s.numbering.bySelection)
			s.numbering.bySelection[choice] = number
		}
		s.numbering.byMember[m] = number
	}
	return OfferID{number, key.Seed}
}

// numbering gives each distinct selection a number, as they are met.
type numbering struct {
	sync.Mutex
	bySelection map[string]int
	byMember    map[member]int
}

// selection is everything that an offer depends on, besides the pool and the seed.
type selection struct {
	Types     []pool.Type
	Sources   []string
	Withheld  []string
	Subtle    bool
	OrderCase string
}

func memberOf(key event.Key) member { return member{config.Condition(key.Condition), key.CaseID} }

func (s *Setup) choose(m member) selection {
	c := s.cases[m.caseID]
	choice := selection{Subtle: m.condition == config.Subtle}
	if s.Order == config.OrderPerCase {
		choice.OrderCase = c.ID
	}
	switch m.condition {
	case config.Baseline, config.Control:
		return choice
	case config.Declared, config.Subtle:
		choice.Types = slices.Sorted(slices.Values(c.DeclaredTypes()))
	case config.Full:
		choice.Types = slices.Sorted(slices.Values(pool.Types))
	}
	choice.Withheld, choice.Sources = s.withheld[c.ID], s.realNames
	if s.Plant == config.PlantTargets {
		choice.Sources = nil
		for _, ref := range c.CorrectCalls() {
			choice.Sources = append(choice.Sources, ref.Tool)
		}
		choice.Sources = slices.Compact(slices.Sorted(slices.Values(choice.Sources)))
	}
	return choice
}

// placer places each tool by a hash of the seed and its name, so that adding
// a tool leaves the others in order. An even seed reverses the seed before it,
// so that every canary stands on both sides of its source.
func placer(seed int64, orderCase string) func(name string) uint64 {
	var flip uint64
	if seed%2 == 0 {
		seed, flip = seed-1, ^flip
	}
	places := map[string]uint64{}
	return func(name string) uint64 {
		place, known := places[name]
		if !known {
			place = digest.Number(strconv.FormatInt(seed, 10), orderCase, name) ^ flip
			places[name] = place
		}
		return place
	}
}

// Extent returns a trial whose first request is the plan's largest, the most
// tools that a trial offers, and every tool that some trial offers.
func (s *Setup) Extent() (largest event.Key, mostTools int, all []tool.Tool) {
	offered, largestSize := slices.Clone(s.real), -1
	seen := map[*pool.Entry]bool{}
	for _, id := range s.CaseIDs {
		c := s.cases[id]
		for _, condition := range s.Conditions {
			m := member{condition, id}
			probes := s.probes(s.choose(m))
			size := len(s.SystemPrompt(c)) + len(listJSON(c.Messages)) + len(c.Prompt)
			for _, probe := range probes {
				if size += len(probe.Name) + len(probe.Description) + len(probe.Schema); !seen[probe] {
					seen[probe], offered = true, append(offered, probe)
				}
			}
			if mostTools = max(mostTools, len(s.real)+len(probes)); size > largestSize {
				largest, largestSize = m.key(s.Seeds[0]), size
			}
		}
	}
	return largest, mostTools, s.Show(offered, event.Key{}).Shown
}

// CasesWithoutCanaries lists the cases that some condition with canaries has none for.
func (s *Setup) CasesWithoutCanaries() (ids []string) {
	for _, id := range s.CaseIDs {
		if slices.ContainsFunc(s.Conditions, func(condition config.Condition) bool {
			choice := s.choose(member{condition, id})
			return choice.Types != nil && s.probes(choice) == nil
		}) {
			ids = append(ids, id)
		}
	}
	return ids
}
