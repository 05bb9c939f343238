package plan

import (
	"cmp"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// ServedOffer is Offer for a served trial. One without a case is offered every real tool, and every canary if its condition has any.
func (s *Setup) ServedOffer(key event.Key) Offer {
	if key.CaseID != "" {
		return s.Offer(key)
	}
	entries := slices.Clone(s.real)
	if config.Condition(key.Condition).OffersCanaries() {
		entries = append(entries, s.probes(selection{Types: pool.Types, PlantAll: true})...)
	}
	place := placer(key.Seed, "")
	slices.SortFunc(entries, func(a, b *pool.Entry) int { return cmp.Compare(place(a.Name), place(b.Name)) })
	return s.Show(entries, key)
}

// GroupOf is the server that a tool belongs to, or "". A probe belongs with its source.
func (s *Setup) GroupOf(entry *pool.Entry) string {
	if source := s.entries[entry.Target]; source != nil {
		return source.Group
	}
	return entry.Group
}

// OfServed is the fingerprint of a served trial: what its calls are classified by. It is "" if its case is gone.
func (f *Fingerprinter) OfServed(key event.Key) string {
	key.Model, key.Repeat = "", 0
	if _, known := f.served[key]; known {
		return f.served[key]
	}
	var parts []string
	if c := f.setup.Case(key.CaseID); c != nil {
		parts = []string{c.Prompt, listJSON(c.Messages)}
	} else if key.CaseID != "" {
		return ""
	}
	if f.setup.Instructions != "" {
		parts = append(parts, f.setup.Instructions)
	}
	offer := f.setup.ServedOffer(key)
	for i, entry := range offer.Entries {
		parts = append(parts, entry.Name, string(entry.Kind), string(entry.Type), entry.Target, tree.Compact(entry.Returns), tree.Compact(offer.Shown[i]))
	}
	if f.served == nil {
		f.served = map[event.Key]string{}
	}
	f.served[key] = digest.Of(parts...)
	return f.served[key]
}

// Varies reports whether the plan has a case under a variant, whatever the model, the arm and the seed.
func (s *Setup) Varies(key event.Key) bool {
	return slices.Contains(s.members(), member{condition: config.Condition(key.Condition), caseID: key.CaseID})
}
