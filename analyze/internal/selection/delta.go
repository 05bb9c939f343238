package selection

import (
	"context"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// references holds the finished first decisions that variants are paired with.
type references map[event.Key]verdict

type verdict struct{ right, forbidden, unknown bool }

func verdictOf(t *row) verdict {
	return verdict{t.right(), t.ok() && t.Category == table.ForbiddenTool, !t.judged()}
}

func readReferences(ctx context.Context, dir *rundir.Dir, cells []table.Coverage) (references, error) {
	wanted := map[config.Condition]bool{}
	for _, cell := range cells {
		condition := config.Condition(cell.Condition)
		if _, isVariant := condition.Variant(); isVariant {
			wanted[condition.Reference()], wanted[config.Unrelated] = true, true
		}
	}
	found := references{}
	return found, metrics.Walk[row]{
		File: table.Trials.File(), CellOf: (*row).cell, Wants: func(c table.Cell) bool { return wanted[config.Condition(c.Condition)] },
		Row: func(t *row) {
			if t.finished() {
				found[t.Key] = verdictOf(t)
			}
		},
		End: func(table.Coverage) {},
	}.Over(ctx, dir, cells)
}

func (r references) under(condition config.Condition, key event.Key) (verdict, bool) {
	key.Condition = string(condition)
	found, paired := r[key]
	return found, paired
}

// change gathers differences from -1 to 1, mapped onto the 0 to 1 that the betting interval needs.
type change struct{ metrics.Sample }

func (c *change) add(caseID string, before, after verdict) {
	if before.unknown || after.unknown {
		c.CountUnknown(caseID)
		return
	}
	c.Add(caseID, float64(rowset.OneIf(after.right)-rowset.OneIf(before.right)+1)/2)
}

func (c *change) estimate() (mean, lower, upper *float64) {
	if c.Cases() == 0 {
		return nil, nil, nil
	}
	lower, upper = c.Betting()
	return new(2**c.Rate() - 1), new(2**lower - 1), new(2**upper - 1)
}

// delta has one row for a variant, and none for any other condition.
func (s split) delta(all references) []table.DistractorDelta {
	condition := config.Condition(s.Condition)
	variant, isVariant := condition.Variant()
	if !isVariant || condition == condition.Reference() {
		return nil
	}
	row := table.DistractorDelta{Split: s.Split, Reference: string(condition.Reference())}
	var here, there metrics.Sample
	var changed, bySize change
	for _, t := range s.trials {
		before, paired := all.under(condition.Reference(), t.Key)
		if !paired || !t.finished() {
			continue
		}
		after := verdictOf(&t.row)
		if changed.add(t.CaseID, before, after); before.unknown || after.unknown {
			continue
		}
		here.Count(t.CaseID, after.right)
		there.Count(t.CaseID, before.right)
		row.NHarmful += rowset.OneIf(before.right && !after.right)
		row.NHelpful += rowset.OneIf(!before.right && after.right)
		row.NForbidden += rowset.OneIf(after.forbidden)
		row.NReferenceForbidden += rowset.OneIf(before.forbidden)
		if unrelated, ran := all.under(config.Unrelated, t.Key); ran && variant.FromTarget && condition != config.Unrelated {
			bySize.add(t.CaseID, before, unrelated)
		}
	}
	row.NPairs, row.NCases, row.NUnrelatedPairs = here.Trials(), here.Cases(), bySize.Trials()
	row.NLeftOut = int64(len(s.trials)) + s.notRun() - row.NPairs
	row.Accuracy, row.ReferenceAccuracy = here.Rate(), there.Rate()
	row.Delta, row.Lower, row.Upper = changed.estimate()
	row.UnrelatedDelta, row.UnrelatedLower, row.UnrelatedUpper = bySize.estimate()
	row.Warning = estimate.LossWarning(s.coverage, row.NPairs, row.NLeftOut)
	if row.NPairs == 0 && s.coverage.NOK > 0 {
		row.Warning = "No trial has a finished one under " + row.Reference + " to pair with."
	}
	return []table.DistractorDelta{row}
}
