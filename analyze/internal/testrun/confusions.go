package testrun

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
)

// findConfusions lists the pairs with the most cases first. It leaves out what no edit of two descriptions
// would mend: a call to a name that is no tool, a right tool with other arguments, and parallel calls.
func (m *Model) findConfusions(setup *plan.Setup) {
	places := map[[2]string]int{}
	for _, c := range m.Cases {
		for _, fault := range c.Faults {
			right := setup.Case(c.ID).UserTurns()[fault.UserTurn-1].FirstCalls()
			if fault.Kind != string(suite.ExpectCall) || fault.AfterMadeUp || len(right) == 0 || right.Names(fault.Tool) || setup.Entry(fault.Tool) == nil {
				continue
			}
			pair := [2]string{strings.Join(slices.Sorted(slices.Values(right.Tools())), " or "), fault.Tool}
			if _, known := places[pair]; !known {
				places[pair], m.Confusions = len(m.Confusions), append(m.Confusions, Confusion{Expected: pair[0], Chosen: pair[1]})
			}
			confusion := &m.Confusions[places[pair]]
			confusion.Cases = slices.Compact(append(confusion.Cases, c.ID))
		}
	}
	slices.SortStableFunc(m.Confusions, func(a, b Confusion) int { return cmp.Compare(len(b.Cases), len(a.Cases)) })
}
