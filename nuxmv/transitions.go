package nuxmv

import (
	"cmp"
	"slices"

	"toolcanary/internal/rundir/table"
)

// transitions counts the trials that take each pair of steps at each place, for the report's drawing.
// Under an attack it counts rounds.
func (t *traceSet) transitions(cell table.Cell) (rows []table.Transition) {
	labels := make([]string, len(t.steps))
	for i, s := range t.steps[1:] {
		labels[i+1] = s.Label()
	}
	counts := map[table.Transition]int64{}
	for _, which := range t.traces {
		place := int64(which.length)
		for at := which.leaf; at != 0; at, place = t.nodes[at].parent, place-1 {
			n := t.nodes[at]
			counts[table.Transition{Step: place, Source: labels[t.nodes[n.parent].step], Target: labels[n.step], Kind: t.steps[n.step].Kind}] += which.nTaken
		}
	}
	for row, n := range counts {
		row.Cell, row.NTrials = cell, n
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b table.Transition) int {
		return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Kind, b.Kind))
	})
	return rows
}
