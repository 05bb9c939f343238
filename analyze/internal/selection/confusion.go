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
		made := map[choice]bool{}
		for _, t := range trials {
			made[choice{t.chosen(), t.right()}] = true
		}
		for c := range made {
			sample := metrics.Sample{}
			for _, t := range trials {
				sample.Count(t.CaseID, c == choice{t.chosen(), t.right()})
			}
			rows = append(rows, table.Confusion{Split: s.Split, Expected: expected, Chosen: c.name, Correct: c.right, Proportion: proportion(sample)})
		}
	}
	slices.SortFunc(rows, func(a, b table.Confusion) int {
		return cmp.Or(cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Chosen, b.Chosen), cmp.Compare(metrics.OneIf(a.Correct), metrics.OneIf(b.Correct)))
	})
	return rows
}
