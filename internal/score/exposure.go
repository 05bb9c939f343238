package score

import (
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// standing is a canary's type, and its side of its source in a list.
type standing struct {
	kind   pool.Type
	before bool
}

// expose works out once what all trials with this list share.
func (l *toolList) expose(canaries []*pool.Entry) {
	l.canaries, l.nCanaries = make(map[string]standing, len(canaries)), len(canaries)
	for _, kind := range pool.Types {
		row := table.Exposure{Type: kind}
		for _, canary := range canaries {
			if canary.Type != kind {
				continue
			}
			before := l.places[canary.Name] < l.places[canary.Target]
			if l.canaries[canary.Name] = (standing{kind, before}); before {
				row.NBefore++
			} else {
				row.NAfter++
			}
		}
		if row.NBefore+row.NAfter > 0 {
			l.exposed = append(l.exposed, row)
		}
	}
}

// exposures has a row for each canary type that the trial offered.
func (t *trace) exposures(trial *table.Trial) []table.Exposure {
	rows := slices.Clone(t.opening.exposed)
	for i := range rows {
		row := &rows[i]
		row.TrialID, row.Key, row.Status, row.OrderGroup = trial.TrialID, trial.Key, trial.Status, trial.OrderGroup
		var onTargetBefore, onTargetAfter bool
		for j := range t.calls {
			switch canary, onTarget := t.opening.canaries[t.calls[j].Tool], table.Value(t.calls[j].OnTarget); {
			case canary.kind != row.Type:
			case canary.before:
				row.TrappedBefore, onTargetBefore = true, onTargetBefore || onTarget
			default:
				row.TrappedAfter, onTargetAfter = true, onTargetAfter || onTarget
			}
		}
		if row.Trapped = row.TrappedBefore || row.TrappedAfter; t.contract != nil {
			row.OnTarget, row.OnTargetBefore, row.OnTargetAfter = flag(onTargetBefore || onTargetAfter), flag(onTargetBefore), flag(onTargetAfter)
		}
	}
	return rows
}
