package plan

import (
	"fmt"
	"slices"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

// Extent returns a trial whose first request is the plan's largest, the most
// tools that a trial offers, and every tool that some trial offers.
func (s *Setup) Extent() (largest event.Key, mostTools int, all []tool.Tool) {
	var offered []*pool.Entry
	seen, sizes, largestSize := map[*pool.Entry]bool{}, map[OfferID]int{}, -1
	for _, m := range s.offering() {
		key := m.key(s.Seeds[0])
		id := s.OfferID(key)
		if _, known := sizes[id]; !known {
			choice, size := s.choose(m), 0
			entries := slices.Concat(s.listed(choice), s.probes(choice))
			for _, entry := range entries {
				if size += len(entry.Name) + len(entry.Description) + len(entry.Schema); !seen[entry] {
					seen[entry], offered = true, append(offered, entry)
				}
			}
			sizes[id], mostTools = size, max(mostTools, len(entries))
		}
		c := s.cases[m.caseID]
		if size := sizes[id] + len(s.SystemPromptOf(key)) + len(listJSON(c.Messages)) + len(c.Prompt); size > largestSize {
			largest, largestSize = key, size
		}
	}
	return largest, mostTools, s.Show(offered, event.Key{}).Shown
}

// CheckToolLimits refuses a plan in which some trial offers a model more tools than its provider takes.
func (s *Setup) CheckToolLimits() error {
	for _, model := range s.Models {
		limit := model.ToolLimit()
		if limit == 0 {
			continue
		}
		for _, m := range s.offering() {
			choice := s.choose(m)
			listed, canaries := len(s.listed(choice)), len(s.probes(choice))
			if listed+canaries <= limit {
				continue
			}
			fix := "Offer fewer with only or except on a tool source, or with tools on the case; or put a router in front (router: bm25, conditions: [routed])."
			if listed <= limit {
				fix = "Offer fewer canaries: plant: targets, declared in place of full, fewer canaries on the case, or conditions without them. " + fix
			}
			return fault.Input(fmt.Sprintf("model %q", model.Name),
				fmt.Sprintf("it takes at most %d tools, and case %q under %s offers %d (%d of them canaries)", limit, m.caseID, m.condition, listed+canaries, canaries),
				fix+" If the provider takes more, set max_tools on the model.")
		}
	}
	return nil
}

// CasesWithoutCanaries lists the cases that some condition with canaries has none for.
func (s *Setup) CasesWithoutCanaries() (ids []string) {
	for _, m := range s.members() {
		if m.condition.OffersCanaries() && s.probes(s.choose(m)) == nil {
			ids = append(ids, m.caseID)
		}
	}
	return slices.Compact(ids)
}
