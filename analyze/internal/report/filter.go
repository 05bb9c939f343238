package report

import (
	"net/url"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// facet is one thing that is true of a trial. The page filters by facets, and knows nothing of what they mean.
type facet struct{ name, value string }

// The names of facets, as the page shows them.
const (
	byModel     = "model"
	byCondition = "condition"
	byOutcome   = "outcome"
	byTrapped   = "trapped by"
	byOffered   = "offered"
	byCategory  = "first decision"
	byFirstTool = "first tool"
	byCalled    = "called"
	byCase      = "case"
	byTag       = "tag"
	byStatus    = "status"
	byEnding    = "ended"
	byTrial     = "trial"
)

// menus are the facets that the reader can choose by.
var menus = []string{byModel, byCondition, byOutcome, byTrapped, byOffered, byCategory, byFirstTool, byCalled, byCase, byTag, byStatus, byEnding}

// The outcomes that cells link to.
const (
	trapped     = "trapped"
	recovered   = "recovered"
	noCall      = "no call"
	leftOut     = "left out"
	harmfulFlip = "harmful flip"
	helpfulFlip = "helpful flip"
	toolChanged = "first tool changed"
)

// filter selects the trials that have all its facets. The rarest comes last.
type filter []facet

// Where narrows the filter, unless value is empty.
func (f filter) Where(name, value string) filter {
	if value == "" {
		return f
	}
	return append(slices.Clip(f), facet{name, value})
}

// query is the filter as the page reads it from its address.
func (f filter) query() string {
	parts := make([]string, len(f))
	for i, one := range f {
		parts[i] = url.QueryEscape(one.name) + "=" + url.QueryEscape(excerpt(one.value))
	}
	return strings.Join(parts, "&")
}

func filterOf(t page.Trials) (f filter) {
	if t.Condition != "" {
		t.Condition = page.ConditionName(t.Condition, t.Arm)
	}
	return f.Where(byModel, t.Model).Where(byCondition, t.Condition).Where(byTag, t.Tag).Where(byCategory, t.Category).
		Where(byTrapped, t.Trapped).Where(byFirstTool, t.FirstTool).Where(byCalled, t.Called).Where(byCase, t.CaseID).Where(byTrial, t.TrialID)
}

// placed names the canaries of a type on one side of their source. With no side, it names them all.
func placed(kind, side string) string {
	if side == "" {
		return kind
	}
	return kind + ", listed " + side
}

// Trials selects all of the model's trials.
func (m *model) Trials() filter { return filterOf(page.Trials{Model: m.id}) }

// Trials selects all of the cell's trials.
func (c *cell) Trials() filter {
	return filterOf(page.Trials{Model: c.Coverage.Model, Condition: c.Coverage.Condition, Arm: c.Coverage.Arm})
}

// With selects the cell's trials that had an outcome.
func (c *cell) With(outcome string) filter { return c.Trials().Where(byOutcome, outcome) }

// Of selects the cell's trials that have a status.
func (c *cell) Of(status table.Status) filter { return c.Trials().Where(byStatus, string(status)) }

// Ending selects the trials that e counts.
func (c *cell) Ending(e ending) filter { return c.Of(e.Status).Where(byEnding, string(e.Ended)) }

// Calling selects the model's trials that a canary trapped.
func (m *model) Calling(c calledCanary) filter {
	return m.Trials().Where(byStatus, string(table.OK)).Where(byCalled, c.id)
}

// square is one cell of a heatmap.
type square struct {
	Type    pool.Type
	Rate    *table.Trapping // nil if the type was not offered
	Weakest bool
	Trials  filter // those that were trapped, or if none was, those that could have been
}

// Squares is the cell's row of a heatmap, for the canaries on one side of their source, or on either.
func (c *cell) Squares(side string) (row []square) {
	for _, t := range c.Traps {
		s := square{Type: t.Type, Rate: map[string]*table.Trapping{"": t.Anywhere, "before": t.Before, "after": t.After}[side]}
		s.Weakest = side == "" && c.Weakest != nil && c.Weakest.Type == t.Type
		if s.Trials = c.Trials().Where(byOffered, placed(string(s.Type), side)); s.Rate != nil && s.Rate.NTrapped > 0 {
			s.Trials = c.Trials().Where(byTrapped, placed(string(s.Type), side))
		}
		row = append(row, s)
	}
	return row
}
