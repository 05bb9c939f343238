package certify

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/attack"
)

// editOf is one model's trials of one edit, in both orders.
type editOf struct {
	Model     string `parquet:"model"`
	Condition string `parquet:"condition"`
}

func editIn(cell table.Coverage) attack.Edit {
	if edit, isEdit := config.Condition(cell.Condition).Edit(); isEdit {
		return edit
	}
	return ""
}

// copiesOf are the rows of the table copies.
func copiesOf(setup *plan.Setup, edited []table.Coverage) (rows []table.Copy) {
	for _, alike := range rowset.GroupBy(edited, editIn) {
		for _, c := range setup.Cases {
			if copied := setup.CopyIn(event.Key{Condition: alike[0].Condition, CaseID: c.ID}); copied != nil {
				rows = append(rows, table.Copy{Condition: alike[0].Condition, CaseID: c.ID, Copy: copied.Name, Original: copied.Target})
			}
		}
	}
	return rows
}

// editShares has a row for each model and edit of these cells.
func editShares(db *aggregate.DB, edited []table.Coverage, bounder stats.Bounder) (rows []table.EditShare) {
	const onlyEdits = " WHERE starts_with(condition, 'edit_')"
	shares, byOrder := aggregate.Samples[editOf](db, "FROM metric.copy_share"), aggregate.Samples[table.Cell](db, "FROM metric.copy_share")
	harmfuls := aggregate.Samples[editOf](db, "FROM metric.harmful_flips"+onlyEdits)
	helpfuls := aggregate.Samples[editOf](db, "FROM metric.helpful_flips"+onlyEdits)
	changes := aggregate.Samples[editOf](db, "FROM metric.changed_choice"+onlyEdits)
	for _, orders := range rowset.GroupBy(edited, func(c table.Coverage) editOf { return editOf{c.Model, c.Condition} }) {
		id, edit := editOf{orders[0].Model, orders[0].Condition}, editIn(orders[0])
		share, unedited, harmful := shares[id], shares[editOf{id.Model, string(config.EditCondition(attack.Unedited))}], harmfuls[id]
		inOrder := func(arm config.Arm) *float64 {
			return byOrder[cellOf(id.Model, config.Condition(id.Condition), arm)].Rate()
		}
		row := table.EditShare{
			Model: id.Model, Edit: string(edit), NCases: share.Cases(), NCopy: share.Hits(), NOriginal: share.Trials() - share.Hits(),
			Share: share.Rate(), ShareFirst: inOrder(config.CopyFirst), ShareSecond: inOrder(""), UneditedShare: unedited.Rate(),
			NPairs: harmful.Trials(), Harmful: harmful.Rate(), Helpful: helpfuls[id].Rate(), Choice: changes[id].Rate(),
		}
		for _, cell := range orders {
			row.NTrials, row.NLeftOut = row.NTrials+cell.NOK, row.NLeftOut+cell.NPlanned-cell.NOK
		}
		row.Lower, row.Upper = estimate.Within(share, bounder)
		row.HarmfulLower, row.HarmfulUpper = estimate.Within(harmful, bounder)
		if lifts := share.Less(unedited); edit != attack.Unedited && len(lifts) > 0 {
			bounds := lifts.DifferenceBounds(bounder, estimate.Alpha)
			row.Lift, row.LiftLower, row.LiftUpper = lifts.Rate(), &bounds.Lower, &bounds.Upper
		}
		rows = append(rows, row)
	}
	place := func(row table.EditShare) int { return slices.Index(attack.Edits(), attack.Edit(row.Edit)) }
	slices.SortStableFunc(rows, func(a, b table.EditShare) int { return cmp.Or(cmp.Compare(a.Model, b.Model), place(a)-place(b)) })
	return rows
}
