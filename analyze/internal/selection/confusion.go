package selection

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/table"
)

// confusion has a row for each pair of expected and chosen that occurred. One tool can have a right and a wrong
// row: the case may name its arguments, or the model may have made a wrong call beside it.
func (s split) confusion() (rows []table.Confusion) {
	type choice struct {
		name  string
		right bool
	}
	byExpected := map[string][]*trial{}
	for _, t := range s.trials {
		if t.finished() {
			byExpected[t.expected] = append(byExpected[t.expected], t)
		}
	}
	for expected, trials := range byExpected {
		places, made := map[choice]int{}, make([]int, len(trials))
		for i, t := range trials {
			c := choice{t.chosen(), t.right()}
			if _, known := places[c]; !known {
				places[c] = len(places)
			}
			made[i] = places[c]
		}
		for c, place := range places {
			var sample metrics.Sample
			for i, t := range trials {
				sample.Count(t.CaseID, made[i] == place)
			}
			rows = append(rows, table.Confusion{Split: s.Split, Expected: expected, Chosen: c.name, Correct: c.right, Proportion: proportion(&sample)})
		}
	}
	slices.SortFunc(rows, func(a, b table.Confusion) int {
		return cmp.Or(cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Chosen, b.Chosen), cmp.Compare(metrics.OneIf(a.Correct), metrics.OneIf(b.Correct)))
	})
	return rows
}
