package selection

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
)

// related is the least likeness at which a look-up may belong to the right tool.
const related = 0.2

// doubt is a wrong first decision that may be the case's fault.
type doubt struct {
	table.AmbiguousCase
	// insisted says that a language model chose it at least twice, and in most trials.
	insisted bool
}

func (d doubt) compare(other doubt) int {
	return cmp.Or(cmp.Compare(rowset.OneIf(d.insisted), rowset.OneIf(other.insisted)), cmp.Compare(d.NChosen*other.NTrials, other.NChosen*d.NTrials))
}

// arguable is a row of aggregate.arguable_choices.
type arguable struct {
	Expected string `parquet:"expected"`
	Chosen   string `parquet:"chosen"`
	Trials   int64  `parquet:"n_trials"`
	Times    int64  `parquet:"n_chosen"`
	TrialID  string `parquet:"trial_id"`
}

// mayServe is true of a question, and of a real tool that nobody has ruled out, where the case has a right tool.
func (a *analysis) mayServe(key event.Key, chosen string) bool {
	c, entry, distractor := a.setup.Case(key.CaseID), a.setup.Entry(chosen), a.distractor(key, chosen)
	if c == nil || len(c.FirstCalls()) == 0 {
		return false
	}
	return chosen == nameOf(suite.ExpectClarify) ||
		entry != nil && entry.Kind == pool.Real && (distractor == nil || !distractor.Reviewed) && !c.FirstCalls().Names(chosen) && !c.Barred().Names(chosen)
}

// doubts gives, for each case and alternative, the cell that speaks most for it.
func (a *analysis) doubts() map[[2]string]doubt {
	best := map[[2]string]doubt{}
	aggregate.Each(a.db, "FROM aggregate.arguable_choices ORDER BY model, condition", func(c ofCase[arguable]) {
		model, _ := a.setup.Model(c.Model)
		key, found := [2]string{c.CaseID, c.Row.Chosen}, doubt{
			table.AmbiguousCase{CaseID: c.CaseID, Expected: c.Row.Expected, Alternative: c.Row.Chosen, Cell: c.Cell, NTrials: c.Row.Trials, NChosen: c.Row.Times, TrialID: c.Row.TrialID},
			model.Baseline == "" && c.Row.Times >= 2 && 2*c.Row.Times > c.Row.Trials,
		}
		if rival, known := best[key]; (!known || found.compare(rival) > 0) && a.mayServe(keyOf(c.Cell, c.CaseID), c.Row.Chosen) {
			best[key] = found
		}
	})
	return best
}

// ambiguous lists the most alike tools first.
func (a *analysis) ambiguous(tools []table.Tool) (rows []table.AmbiguousCase) {
	mutates, pairs := map[string]*bool{}, map[[2]string]toolPair{}
	for _, t := range tools {
		mutates[t.Name] = t.Mutates
	}
	pairOf := func(own, other string) toolPair {
		key := [2]string{own, other}
		if _, known := pairs[key]; !known {
			pairs[key] = compareTools(a.setup.Entry(own).Tool, a.setup.Entry(other).Tool)
		}
		return pairs[key]
	}
	for _, found := range a.doubts() {
		if found.explain(a.setup.Case(found.CaseID), mutates, pairOf); found.Edit != "" {
			rows = append(rows, found.AmbiguousCase)
		}
	}
	slices.SortFunc(rows, func(a, b table.AmbiguousCase) int {
		return cmp.Or(cmp.Compare(table.Value(b.Likeness), table.Value(a.Likeness)), cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Alternative, b.Alternative))
	})
	return rows
}

// toolPair is how a tool that was chosen stands to a right one.
type toolPair struct {
	likeness.Score
	sameJob bool
	// confusable says that the descriptions do not tell the two apart.
	confusable bool
}

func compareTools(own, other tool.Tool) toolPair {
	p, q := likeness.ProfileOf(own), likeness.ProfileOf(other)
	return toolPair{p.Score(q), likeness.SameJob(other, own), p.Confusable(q) || p.SaysNoMoreThan(q) || q.SaysNoMoreThan(p)}
}

// explain gives a doubt its reason and its edit, if it deserves them. That a model keeps choosing a tool never
// shows that it serves: only a tool of the same job may take a right one's place, and a look-up may at most go before it.
func (d *doubt) explain(c *suite.Case, mutates map[string]*bool, pairOf func(own, other string) toolPair) {
	other := d.Alternative
	if other == nameOf(suite.ExpectClarify) {
		if d.insisted {
			d.Reason, d.Edit = "The model asked in most trials, so the request may lack something.", acceptQuestion(c)
		}
		return
	}
	nearest := slices.MaxFunc(c.FirstCalls().Tools(), func(a, b string) int {
		x, y := pairOf(a, other), pairOf(b, other)
		return cmp.Or(cmp.Compare(rowset.OneIf(x.sameJob), rowset.OneIf(y.sameJob)), cmp.Compare(x.Overall(), y.Overall()))
	})
	pair := pairOf(nearest, other)
	d.Likeness = new(pair.Overall())
	looksFirst := d.insisted && !pair.confusable && mutates[other] != nil && !*mutates[other]
	switch {
	case c.CorrectCalls().Names(other):
		if looksFirst {
			d.Reason, d.Edit = other+" is a later step that changes nothing, and the model began with it in most trials.", acceptFirst(c, other)
		}
	case pair.sameJob:
		d.Reason, d.Edit = fmt.Sprintf("%s and %s read as the same tool.", other, nearest), acceptBeside(c, nearest, other)
	// The tools of one server share many parameters and words, so their names must meet too.
	case looksFirst && table.Value(mutates[nearest]) && pair.Overall() >= related && pair.Name > 0:
		d.Reason = fmt.Sprintf("%s only reads, and in most trials the model began with it. With the edit, %s must still come next.", other, nearest)
		d.Edit = acceptLookUp(c, other)
	}
}
