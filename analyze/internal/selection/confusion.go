package selection

import (
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

type choice struct {
	Chosen  string `parquet:"chosen"`
	Correct bool   `parquet:"correct"`
}

// choiceCount is a row of aggregate.choice_counts.
type choiceCount struct {
	Expected string `parquet:"expected"`
	Choice   choice
	N        int64   `parquet:"n_chosen"`
	Total    float64 `parquet:"total"`
	Measured int64   `parquet:"n_measured"`
	Error    float64 `parquet:"total_error"`
}

// confusions has a row for each split, and each pair of expected and chosen that occurred in it.
func (a *analysis) confusions() (rows []table.Confusion) {
	all := perCase[choiceCount](a, "FROM aggregate.choice_counts ORDER BY expected, chosen, correct")
	for _, s := range a.splits {
		for _, alike := range rowset.GroupBy(all[s.Split], func(c ofCase[choiceCount]) string { return c.Row.Expected }) {
			// A rate is over all the cases that expect the same, also those that never made the choice.
			var unchosen []stats.Tally
			for _, ofOne := range rowset.GroupBy(alike, func(c ofCase[choiceCount]) string { return c.CaseID }) {
				t := stats.Tally{CaseID: ofOne[0].CaseID, OrderGroup: ofOne[0].OrderGroup}
				for _, c := range ofOne {
					t.N, t.Measured, t.Error = t.N+c.Row.N, t.Measured+c.Row.Measured, t.Error+c.Row.Error
				}
				unchosen = append(unchosen, t)
			}
			unchosen = stats.NewSample(unchosen)
			for _, made := range rowset.GroupBy(alike, func(c ofCase[choiceCount]) choice { return c.Row.Choice }) {
				counts, sample := map[string]choiceCount{}, slices.Clone(unchosen)
				for _, c := range made {
					counts[c.CaseID] = c.Row
				}
				for i := range sample {
					count := counts[sample[i].CaseID]
					sample[i].Total, sample[i].Hits = count.Total, count.N
				}
				c := made[0].Row
				rows = append(rows, table.Confusion{Split: s.Split, Expected: c.Expected, Chosen: c.Choice.Chosen, Correct: c.Choice.Correct, Proportion: proportion(sample)})
			}
		}
	}
	return rows
}
