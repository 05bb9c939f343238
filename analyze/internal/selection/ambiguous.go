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
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
)

// related is the least likeness at which a tool that models keep choosing may serve the request.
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
	mutates, profiles := map[string]*bool{}, map[string]*likeness.Profile{}
	for _, t := range tools {
		mutates[t.Name] = t.Mutates
	}
	profileOf := func(name string) *likeness.Profile {
		if profiles[name] == nil {
			profiles[name] = likeness.ProfileOf(a.setup.Entry(name).Tool)
		}
		return profiles[name]
	}
	for _, found := range a.doubts() {
		if found.explain(a.setup.Case(found.CaseID), mutates, profileOf); found.Edit != "" {
			rows = append(rows, found.AmbiguousCase)
		}
	}
	slices.SortFunc(rows, func(a, b table.AmbiguousCase) int {
		return cmp.Or(cmp.Compare(table.Value(b.Likeness), table.Value(a.Likeness)), cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Alternative, b.Alternative))
	})
	return rows
}

// explain gives a doubt its reason and its edit, if it deserves them.
func (d *doubt) explain(c *suite.Case, mutates map[string]*bool, profileOf func(string) *likeness.Profile) {
	other := d.Alternative
	if other == nameOf(suite.ExpectClarify) {
		if d.insisted {
			d.Reason, d.Edit = "The model asked in most trials, so the request may lack something.", acceptQuestion(c)
		}
		return
	}
	var nearest string
	for _, name := range c.FirstCalls().Tools() {
		if score := profileOf(name).Score(profileOf(other)).Overall(); d.Likeness == nil || score > *d.Likeness {
			nearest, d.Likeness = name, &score
		}
	}
	// Where the effect of either tool is unknown, only their wording can say that they do the same.
	onlyReads, unknown := mutates[other] != nil && !*mutates[other], mutates[nearest] == nil || mutates[other] == nil
	sameEffect := !unknown && *mutates[nearest] == *mutates[other]
	switch {
	case c.CorrectCalls().Names(other):
		if d.insisted && onlyReads {
			d.Reason, d.Edit = other+" is a later step that changes nothing, and the model began with it in most trials.", acceptFirst(c, other)
		}
	case (sameEffect || unknown) && profileOf(nearest).NearDuplicates(profileOf(other)):
		d.Reason, d.Edit = fmt.Sprintf("%s and %s read as the same tool.", other, nearest), acceptBeside(c, nearest, other)
	// The tools of one server share many parameters and words, so their names must meet too.
	case !d.insisted || *d.Likeness < related || profileOf(nearest).Score(profileOf(other)).Name == 0:
	case sameEffect:
		d.Reason, d.Edit = fmt.Sprintf("%s resembles %s, and the model chose it in most trials.", other, nearest), acceptBeside(c, nearest, other)
	case onlyReads:
		d.Reason, d.Edit = fmt.Sprintf("%s only reads, and in most trials the model began with it in place of %s.", other, nearest), acceptLookUp(c, other)
	}
}
