package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/pool"
)

// sectionOrder puts what a run was made to find out before the detail behind it. Other sections come last.
var sectionOrder = []string{"observed", "early-stop", "attacks", "benchmark", "verify-arm", "beside-paper", "variants", "edits", "first-decisions", "triage", "later-steps", "ambiguous", "verdicts"}

// Ordered lists the sections as the page does.
func (r run) Ordered() []page.Section {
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
type shortlist struct{ First, Rest []finding }

// shortlist takes one finding from each section in turn, so that no section crowds out another.
func (r run) shortlist(model string, room int) (list shortlist) {
	var all []finding
	for _, s := range r.Ordered() {
		for turn, f := range rowset.Where(s.Findings, func(f page.Finding) bool { return f.Model == model && !f.Aside }) {
			switch {
			case f.Urgent:
				list.First = append(list.First, finding{f, s, 0})
			case s.ID == "attacks": // each attack is a question of its own, and none is a detail of the first
				all = append(all, finding{f, s, 0})
			default:
				all = append(all, finding{f, s, turn})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.turn, b.turn) })
	if room = max(0, room-len(list.First)); len(all) <= room+1 { // a fold of one saves no line
		room = len(all)
	}
	return shortlist{append(list.First, all[:room]...), all[room:]}
}

// Overall is the findings about the whole run.
func (r run) Overall() shortlist { return r.shortlist("", 3) }

// card is what the top of the report says of one model.
type card struct {
	*model
	// Lead is the cell that says most about canaries. It is nil if no trial that offered one counts.
	Lead *cell
	// Others name another weakest type than Lead does.
	Others   []*cell
	Findings shortlist
	// Brief shows only the verdict until the reader asks for more.
	Brief bool
}

// Cards has the language models first. Beside them, a baseline is only a yardstick.
func (r run) Cards() (cards []card) {
	const manyModels = 3
	tested := rowset.Where(r.Models, func(m *model) bool { return !m.baseline })
	for _, m := range slices.Concat(tested, rowset.Where(r.Models, func(m *model) bool { return m.baseline })) {
		c, room := card{model: m, Lead: m.lead()}, 3
		crowded := len(tested) > manyModels || m.baseline && len(tested) > 0
		if crowded || c.Lead != nil {
			room = 1
		}
		if c.Findings = r.shortlist(m.id, room); c.Lead != nil {
			c.Others = rowset.Where(m.Cells, func(other *cell) bool { return other.named() != "" && other.named() != c.Lead.named() })
			c.Brief = crowded && !slices.ContainsFunc(c.Findings.First, func(f finding) bool { return f.Urgent })
		}
		cards = append(cards, c)
	}
	return cards
}

func (c *cell) named() pool.Type {
	if c.Weakest == nil {
		return ""
	}
	return c.Weakest.Type
}

// lead prefers a plain cell, then one that names a weakest type, then one with a trap, and then full, where all types meet in every case.
func (m *model) lead() *cell {
	rated := rowset.Where(m.WithCanaries(), func(c *cell) bool { return c.CSR.CSR != nil })
	if len(rated) == 0 {
		return nil
	}
	merits := func(c *cell) []int64 {
		return []int64{rowset.OneIf(c.Coverage.Arm == ""), rowset.OneIf(c.named() != ""), rowset.OneIf(c.Recovery.NTrapped > 0), rowset.OneIf(c.Coverage.Condition == string(config.Full))}
	}
	return slices.MaxFunc(rated, func(a, b *cell) int { return slices.Compare(merits(a), merits(b)) })
}

// Highest is the square of the cell's weakest type, or else of the one with the highest rate. It is nil if no trial was trapped.
func (c *cell) Highest() *square {
	kind := c.named()
	if kind == "" && c.Weakest != nil && len(c.Weakest.Tied) > 0 {
		kind = pool.Type(c.Weakest.Tied[0])
	}
	for _, s := range c.Squares("") {
		if s.Type == kind && s.Rate != nil {
			return &s
		}
	}
	return nil
}

// naming is the start of a weakest type's finding, up to the type and its rate.
var naming = regexp.MustCompile(`^.*?%\)[.:] ([A-Za-z])`)

// Grounds is what the test of the weakest type found, without naming the type once more.
func (c *cell) Grounds() string {
	if c.Weakest == nil {
		return ""
	}
	finding := c.Weakest.Finding
	if at := naming.FindStringSubmatchIndex(finding); at != nil {
		return strings.ToUpper(finding[at[2]:at[3]]) + finding[at[3]:]
	}
	return finding
}

// modelNamed is nil for a name that is no model of the run.
func (r run) modelNamed(id string) *model {
	if i := slices.IndexFunc(r.Models, func(m *model) bool { return m.id == id }); i >= 0 {
		return r.Models[i]
	}
	return nil
}

// IsBaseline reports whether the model is a built-in chooser, to which no advice applies.
func (m *model) IsBaseline() bool { return m.baseline }

func (m *model) tags() (tags []string) {
	for _, c := range rowset.Where(m.Caveats, func(c caveat) bool { return c.Tag != "" }) {
		tags = append(tags, c.Tag)
	}
	return tags
}
