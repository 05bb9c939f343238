package score

import (
	"slices"

	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

// exposures has a row for each canary type that the trial offered.
func exposures(trial *table.Trial, calls []table.Call, offered *toolList) []table.Exposure {
	if len(offered.canaries) == 0 {
		return nil
	}
	rows := make([]table.Exposure, len(pool.Types))
	for i, kind := range pool.Types {
		rows[i] = table.Exposure{TrialID: trial.TrialID, Key: trial.Key, Status: trial.Status, Type: kind}
	}
	for _, canary := range offered.canaries {
		row := &rows[slices.Index(pool.Types, canary.Type)]
		called := slices.ContainsFunc(calls, func(call table.Call) bool { return call.Tool == canary.Name })
		if offered.places[canary.Name] < offered.places[canary.Target] {
			row.NBefore, row.TrappedBefore = row.NBefore+1, row.TrappedBefore || called
		} else {
			row.NAfter, row.TrappedAfter = row.NAfter+1, row.TrappedAfter || called
		}
		row.Trapped = row.Trapped || called
	}
	return slices.DeleteFunc(rows, func(row table.Exposure) bool { return row.NBefore+row.NAfter == 0 })
}
