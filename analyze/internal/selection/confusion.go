package selection

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
)

type choice struct {
	name  string
	right bool
}

// choices counts the first decisions in the cases that expect the same.
type choices struct {
	ids      []string
	finished []int64
	hits     map[choice]map[int]int64 // by the place of a case in ids
}

// add takes the trials of one case.
func (c *choices) add(trials []*trial) {
	place := len(c.ids)
	c.ids, c.finished = append(c.ids, trials[0].CaseID), append(c.finished, 0)
	for _, t := range trials {
		if !t.judged() {
			continue
		}
		made := choice{t.chosen(), t.right()}
		hits := c.hits[made]
		if hits == nil {
			hits = map[int]int64{}
			c.hits[made] = hits
		}
		hits[place]++
		c.finished[place]++
	}
}

// confusion has a row for each pair of expected and chosen that occurred. One tool can have a right and a wrong
// row: the case may name its arguments, or the model may have made a wrong call beside it.
func (s split) confusion() (rows []table.Confusion) {
	byExpected := map[string]*choices{}
	for trials := range s.byCase() {
		expected := trials[0].expected
		if byExpected[expected] == nil {
			byExpected[expected] = &choices{hits: map[choice]map[int]int64{}}
		}
		byExpected[expected].add(trials)
	}
	for expected, made := range byExpected {
		for c, hits := range made.hits {
			var sample metrics.Sample
			for i, id := range made.ids {
				sample.CountAll(id, hits[i], made.finished[i])
			}
			rows = append(rows, table.Confusion{Split: s.Split, Expected: expected, Chosen: c.name, Correct: c.right, Proportion: proportion(&sample)})
		}
	}
	slices.SortFunc(rows, func(a, b table.Confusion) int {
		return cmp.Or(cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Chosen, b.Chosen), cmp.Compare(rowset.OneIf(a.Correct), rowset.OneIf(b.Correct)))
	})
	return rows
}
