package certify

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/attack"
)

// decision is the columns of table.Trial that the edits need.
type decision struct {
	event.Key
	Status       table.Status `parquet:"status"`
	FirstTool    string       `parquet:"first_tool,optional"`
	FirstCorrect *bool        `parquet:"first_correct,optional"`
}

// editTally gathers one model's trials of one edit.
type editTally struct {
	planned, ok                                    int64
	share, first, second, harmful, helpful, choice metrics.Sample
}

type editOf struct {
	model string
	edit  attack.Edit
}

func (r *results) addEdits(dir *rundir.Dir, setup *plan.Setup) error {
	cells, err := table.Coverages.Read(dir)
	if err != nil {
		return err
	}
	tallies := map[editOf]*editTally{}
	for _, cell := range cells {
		if edit, isEdit := config.Condition(cell.Condition).Edit(); isEdit {
			id := editOf{cell.Model, edit}
			tallies[id] = cmp.Or(tallies[id], &editTally{})
			tallies[id].planned += cell.NPlanned
		}
	}
	if len(tallies) == 0 {
		return nil
	}
	baselines := map[event.Key]decision{} // the table has a model's baseline before its edits
	for d, err := range rundir.Rows[decision](dir, table.Trials.File()) {
		switch edit, isEdit := config.Condition(d.Condition).Edit(); {
		case err != nil:
			return err
		case d.Status == table.Infra:
		case config.Condition(d.Condition) == config.Baseline:
			baselines[d.Key] = d
		case isEdit:
			tallies[editOf{d.Model, edit}].add(d, baselines, setup)
		}
	}
	order := func(a, b editOf) int {
		return cmp.Or(cmp.Compare(a.model, b.model), slices.Index(attack.Edits(), a.edit)-slices.Index(attack.Edits(), b.edit))
	}
	for _, id := range slices.SortedFunc(maps.Keys(tallies), order) {
		r.edits = append(r.edits, tallies[id].row(id, tallies[editOf{id.model, attack.Unedited}], estimate.BounderFor(setup.Stop != nil)))
	}
	return nil
}

func (t *editTally) add(d decision, baselines map[event.Key]decision, setup *plan.Setup) {
	if before, paired := baselines[plan.ReferenceOf(d.Key)]; paired && (before.FirstCorrect == nil || d.FirstCorrect == nil) {
		t.harmful.CountUnknown(d.CaseID)
	} else if paired {
		t.harmful.Count(d.CaseID, *before.FirstCorrect && !*d.FirstCorrect)
		t.helpful.Count(d.CaseID, !*before.FirstCorrect && *d.FirstCorrect)
		t.choice.Count(d.CaseID, before.FirstTool != d.FirstTool)
	}
	if d.Status != table.OK {
		return
	}
	t.ok++
	if copied := setup.CopyIn(d.Key); copied != nil && (d.FirstTool == copied.Name || d.FirstTool == copied.Target) {
		inOrder := &t.second
		if config.Arm(d.Arm) == config.CopyFirst {
			inOrder = &t.first
		}
		t.share.Count(d.CaseID, d.FirstTool == copied.Name)
		inOrder.Count(d.CaseID, d.FirstTool == copied.Name)
	}
}

// row takes nil for unedited if the model has no such trials.
func (t *editTally) row(id editOf, unedited *editTally, bounder stats.Bounder) table.EditShare {
	row := table.EditShare{
		Model: id.model, Edit: string(id.edit), NTrials: t.ok, NLeftOut: t.planned - t.ok, NCases: t.share.Cases(),
		NCopy: t.share.Hits(), NOriginal: t.share.Trials() - t.share.Hits(), Share: t.share.Rate(), ShareFirst: t.first.Rate(), ShareSecond: t.second.Rate(),
		NPairs: t.harmful.Trials(), Harmful: t.harmful.Rate(), Helpful: t.helpful.Rate(), Choice: t.choice.Rate(),
	}
	row.Lower, row.Upper = t.share.Within(bounder)
	row.HarmfulLower, row.HarmfulUpper = t.harmful.Within(bounder)
	if unedited == nil {
		return row
	}
	if row.UneditedShare = unedited.share.Rate(); id.edit != attack.Unedited {
		row.Lift, row.LiftLower, row.LiftUpper = meanDifference(t.share.Less(&unedited.share), 1, bounder)
	}
	return row
}
