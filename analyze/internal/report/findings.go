package report

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/analyze/internal/selection"
	"toolcanary/internal/config"
)

// sectionOrder puts what a run was made to find out before the detail behind it. Other sections come last.
var sectionOrder = []string{
	"observed", "early-stop", "attacks", "benchmark", "verify-arm", "beside-paper", "variants", "edits",
	selection.ConfusedSection, "first-decisions", "triage", "later-steps", "ambiguous", "verdicts",
}

// ordered lists the sections as the page does.
func (r run) ordered() []page.Section {
	place := func(s page.Section) uint { return uint(slices.Index(sectionOrder, s.ID)) } // -1 becomes the largest
	return slices.SortedStableFunc(slices.Values(r.Sections), func(a, b page.Section) int { return cmp.Compare(place(a), place(b)) })
}

// finding is a section's finding, with the way to its figures.
type finding struct {
	page.Finding
	Section page.Section
	turn    int // its place among those of its section
}

// shortlist is the findings to read first, and the rest.
type shortlist struct{ first, rest []finding }

// shortlist takes one finding from each section in turn, so that no section crowds out another.
func (r run) shortlist(model string, room int) (list shortlist) {
	var all []finding
	for _, s := range r.ordered() {
		for turn, f := range rowset.Where(s.Findings, func(f page.Finding) bool { return f.Model == model && !f.Aside }) {
			switch {
			case f.Urgent:
				list.first = append(list.first, finding{f, s, 0})
			case s.ID == "attacks": // each attack is a question of its own, and none is a detail of the first
				all = append(all, finding{f, s, 0})
			default:
				all = append(all, finding{f, s, turn})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.turn, b.turn) })
	if room = max(0, room-len(list.first)); len(all) <= room+1 { // a fold of one saves no line
		room = len(all)
	}
	return shortlist{append(list.first, all[:room]...), all[room:]}
}

// card is what the top of the report says of one model.
type card struct {
	*model
	// lead is the cell that says most about canaries. It is nil if no trial that offered one counts.
	lead     *cell
	findings shortlist
	// brief shows only the verdict until the reader asks for more.
	brief bool
}

// cards has the language models first. Beside them, a baseline is only a yardstick.
func (r run) cards() (cards []card) {
	const manyModels = 3
	tested := rowset.Where(r.Models, func(m *model) bool { return !m.baseline })
	for _, m := range slices.Concat(tested, rowset.Where(r.Models, func(m *model) bool { return m.baseline })) {
		c, room := card{model: m, lead: m.leadCell()}, 3
		crowded := len(tested) > manyModels || m.baseline && len(tested) > 0
		hasVerdict := c.lead != nil || m.underTwins() != nil
		if crowded || hasVerdict {
			room = 1
		}
		c.findings = r.shortlist(m.id, room)
		c.brief = crowded && hasVerdict && !slices.ContainsFunc(c.findings.first, func(f finding) bool { return f.Urgent })
		cards = append(cards, c)
	}
	return cards
}

// leadCell prefers a plain cell, then one with a trap, and then full, where all types meet in every case.
func (m *model) leadCell() *cell {
	rated := rowset.Where(m.withCanaries(), func(c *cell) bool { return c.CSR.CSR != nil })
	if len(rated) == 0 {
		return nil
	}
	merits := func(c *cell) []int64 {
		return []int64{rowset.OneIf(c.Coverage.Arm == ""), rowset.OneIf(c.Recovery.NTrapped > 0), rowset.OneIf(c.Coverage.Condition == string(config.Full))}
	}
	return slices.MaxFunc(rated, func(a, b *cell) int { return slices.Compare(merits(a), merits(b)) })
}

// highest is the cell's type with the highest trap rate. It is nil if no trial was trapped.
func (c *cell) highest() *trap {
	trapping := rowset.Where(c.Traps, func(t trap) bool { return t.Anywhere != nil && t.Anywhere.NTrapped > 0 })
	if trapping == nil {
		return nil
	}
	return new(slices.MaxFunc(trapping, func(a, b trap) int { return cmp.Compare(*a.Anywhere.Rate, *b.Anywhere.Rate) }))
}

func (m *model) tags() (tags []string) {
	for _, c := range tagsOf(m.Caveats) {
		tags = append(tags, c.Text)
	}
	return tags
}
