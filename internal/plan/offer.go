package plan

import (
	"cmp"
	"slices"
	"strconv"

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
	choice := s.choose(key)
	entries := slices.Clone(s.real)
	for _, source := range s.real {
		if choice.Sources != nil && !slices.Contains(choice.Sources, source.Name) {
			continue
		}
		for _, probe := range s.probesOf[source.Name] {
			if slices.Contains(choice.Types, probe.Type) && !slices.Contains(choice.Withheld, probe.Name) {
				entries = append(entries, probe)
			}
		}
	}
	arrange(entries, choice.Seed, choice.OrderCase)
	return s.Show(entries, key)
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

// OfferID is equal for trials that are sure to have the same offer, and is far cheaper than Offer.
func (s *Setup) OfferID(key event.Key) string { return doc.Compact(s.choose(key)) }

// selection is everything that an offer depends on, besides the pool.
type selection struct {
	Types     []pool.Type
	Sources   []string // nil is every tool
	Withheld  []string
	Subtle    bool
	Seed      int64
	OrderCase string
}

func (s *Setup) choose(key event.Key) selection {
	c, condition := s.cases[key.CaseID], config.Condition(key.Condition)
	choice := selection{Seed: key.Seed, Subtle: condition == config.Subtle}
	if s.Order == config.OrderPerCase {
		choice.OrderCase = c.ID
	}
	switch condition {
	case config.Baseline, config.Control:
		return choice
	case config.Declared, config.Subtle:
		choice.Types = slices.Sorted(slices.Values(c.DeclaredTypes()))
	case config.Full:
		choice.Types = slices.Sorted(slices.Values(pool.Types))
	}
	choice.Withheld = s.withheld[c.ID]
	if s.Plant == config.PlantTargets {
		choice.Sources = []string{}
		for _, ref := range c.CorrectCalls() {
			choice.Sources = append(choice.Sources, ref.Tool)
		}
		slices.Sort(choice.Sources)
	}
	return choice
}

// arrange places each tool by a hash of the seed and its name, so that adding
// a tool leaves the others in order. An even seed reverses the seed before it,
// so that every canary stands on both sides of its source.
func arrange(entries []*pool.Entry, seed int64, orderCase string) {
	reversed := seed%2 == 0
	if reversed {
		seed--
	}
	places := make(map[*pool.Entry]uint64, len(entries))
	for _, entry := range entries {
		places[entry] = digest.Number(strconv.FormatInt(seed, 10), orderCase, entry.Name)
	}
	slices.SortFunc(entries, func(a, b *pool.Entry) int {
		return cmp.Or(cmp.Compare(places[a], places[b]), cmp.Compare(a.Name, b.Name))
	})
	if reversed {
		slices.Reverse(entries)
	}
}
