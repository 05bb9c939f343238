package score

import (
	"slices"

	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

// exposures has a row for each canary type that the trial offered.
func (s *Scorer) exposures(trial table.Trial, calls []table.Call, offered places) []table.Exposure {
	rows := make([]table.Exposure, len(pool.Types))
	for i, kind := range pool.Types {
		rows[i] = table.Exposure{TrialID: trial.TrialID, Key: trial.Key, Status: trial.Status, Type: kind}
	}
	for name, place := range offered {
		canary := s.setup.Entry(name)
		if canary == nil || canary.Kind != pool.Canary {
			continue
		}
		row := &rows[slices.Index(pool.Types, canary.Type)]
		called := slices.ContainsFunc(calls, func(call table.Call) bool { return call.Tool == name })
		if place < offered[canary.Target] {
			row.NBefore, row.TrappedBefore = row.NBefore+1, row.TrappedBefore || called
		} else {
			row.NAfter, row.TrappedAfter = row.NAfter+1, row.TrappedAfter || called
		}
		row.Trapped = row.Trapped || called
	}
	return slices.DeleteFunc(rows, func(row table.Exposure) bool { return row.NBefore+row.NAfter == 0 })
}
