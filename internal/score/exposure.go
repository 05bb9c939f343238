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
func exposures(trial *table.Trial, calls []table.Call, offered *toolList) []table.Exposure {
	rows := slices.Clone(offered.exposed)
	for i := range rows {
		rows[i].TrialID, rows[i].Key, rows[i].Status = trial.TrialID, trial.Key, trial.Status
	}
	for i := range calls {
		canary, called := offered.canaries[calls[i].Tool]
		for j := range rows {
			if row := &rows[j]; called && row.Type == canary.kind {
				row.Trapped, row.TrappedBefore, row.TrappedAfter = true, row.TrappedBefore || canary.before, row.TrappedAfter || !canary.before
			}
		}
	}
	return rows
}
