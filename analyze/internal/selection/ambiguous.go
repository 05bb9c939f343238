package selection

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
)

// related is the least likeness at which a tool that models keep choosing may serve the request.
const related = 0.2

// doubts gathers the wrong first decisions that may be the case's fault.
type doubts struct {
	setup   *plan.Setup
	mutates map[string]*bool
	// byChoice holds, for a case and an alternative, the cell that speaks most for it.
	byChoice map[[2]string]doubt
}

type doubt struct {
	table.AmbiguousCase
	// insisted says that a language model chose it at least twice, and in most trials.
	insisted bool
}

func (d doubt) compare(other doubt) int {
	return cmp.Or(cmp.Compare(rowset.OneIf(d.insisted), rowset.OneIf(other.insisted)), cmp.Compare(d.NChosen*other.NTrials, other.NChosen*d.NTrials))
}

func newDoubts(setup *plan.Setup, tools []table.Tool) *doubts {
	d := &doubts{setup: setup, mutates: map[string]*bool{}, byChoice: map[[2]string]doubt{}}
	for _, t := range tools {
		d.mutates[t.Name] = t.Mutates
	}
	return d
}

// arguable is true of a needless question, and of a call to a real tool that was on offer and that nobody has ruled out.
func (d *doubts) arguable(t *trial) bool {
	if !t.ok() || t.right() || len(t.contract.FirstCalls()) == 0 || t.onSlate != nil && !*t.onSlate {
		return false
	}
	if t.Category == table.UnnecessaryClarification {
		return true
	}
	entry, distractor := d.setup.Entry(t.FirstTool), t.distractor()
	return t.Category == table.WrongTool && slices.Contains([]table.Finding{table.CalledOtherTool, table.CalledProbe, table.CalledTooEarly}, t.Finding) &&
		entry != nil && entry.Kind == pool.Real && (distractor == nil || !distractor.Reviewed) &&
		!t.contract.FirstCalls().Names(t.FirstTool) && !t.contract.Barred().Names(t.FirstTool)
}

func (d *doubts) add(cell table.Cell, trials []*trial) {
	if cell.Arm != "" {
		return
	}
	finished, here := map[string]int64{}, map[[2]string]doubt{}
	for _, t := range trials {
		if finished[t.CaseID] += rowset.OneIf(t.finished()); d.arguable(t) {
			key := [2]string{t.CaseID, t.chosen()}
			here[key] = doubt{AmbiguousCase: table.AmbiguousCase{CaseID: t.CaseID, Expected: t.expected, Alternative: t.chosen(), Cell: cell,
				NChosen: here[key].NChosen + 1, TrialID: cmp.Or(here[key].TrialID, t.TrialID)}}
		}
	}
	model, _ := d.setup.Model(cell.Model)
	for key, found := range here {
		found.NTrials = finished[found.CaseID]
		found.insisted = model.Baseline == "" && found.NChosen >= 2 && 2*found.NChosen > found.NTrials
		if best, known := d.byChoice[key]; !known || found.compare(best) > 0 {
			d.byChoice[key] = found
		}
	}
}

// rows lists the most alike tools first.
func (d *doubts) rows() (rows []table.AmbiguousCase) {
	profiles := map[string]*likeness.Profile{}
	profileOf := func(name string) *likeness.Profile {
		if profiles[name] == nil {
			profiles[name] = likeness.ProfileOf(d.setup.Entry(name).Tool)
		}
		return profiles[name]
	}
	for _, found := range d.byChoice {
		if d.explain(&found, profileOf); found.Edit != "" {
			rows = append(rows, found.AmbiguousCase)
		}
	}
	slices.SortFunc(rows, func(a, b table.AmbiguousCase) int {
		return cmp.Or(cmp.Compare(*cmp.Or(b.Likeness, new(0.0)), *cmp.Or(a.Likeness, new(0.0))), cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Alternative, b.Alternative))
	})
	return rows
}

// explain gives a doubt its reason and its edit, if it deserves them.
func (d *doubts) explain(found *doubt, profileOf func(string) *likeness.Profile) {
	c, other := d.setup.Case(found.CaseID), found.Alternative
	if other == nameOf(suite.ExpectClarify) {
		if found.insisted {
			found.Reason, found.Edit = "The model asked in most trials, so the request may lack something.", acceptQuestion(c)
		}
		return
	}
	var nearest string
	for _, name := range c.FirstCalls().Tools() {
		if score := profileOf(name).Score(profileOf(other)).Overall(); found.Likeness == nil || score > *found.Likeness {
			nearest, found.Likeness = name, &score
		}
	}
	// Where the effect of either tool is unknown, only their wording can say that they do the same.
	onlyReads, unknown := d.mutates[other] != nil && !*d.mutates[other], d.mutates[nearest] == nil || d.mutates[other] == nil
	sameEffect := !unknown && *d.mutates[nearest] == *d.mutates[other]
	switch {
	case c.CorrectCalls().Names(other):
		if found.insisted && onlyReads {
			found.Reason, found.Edit = other+" is a later step that changes nothing, and the model began with it in most trials.", acceptFirst(c, other)
		}
	case (sameEffect || unknown) && profileOf(nearest).NearDuplicates(profileOf(other)):
		found.Reason, found.Edit = fmt.Sprintf("%s and %s read as the same tool.", other, nearest), acceptBeside(c, nearest, other)
	// The tools of one server share many parameters and words, so their names must meet too.
	case !found.insisted || *found.Likeness < related || profileOf(nearest).Score(profileOf(other)).Name == 0:
	case sameEffect:
		found.Reason, found.Edit = fmt.Sprintf("%s resembles %s, and the model chose it in most trials.", other, nearest), acceptBeside(c, nearest, other)
	case onlyReads:
		found.Reason, found.Edit = fmt.Sprintf("%s only reads, and in most trials the model began with it in place of %s.", other, nearest), acceptLookUp(c, other)
	}
}
