package estimate

import (
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// BounderFor is the confidence sequence where the values may have decided how many there are, and else Gaffke's interval.
func BounderFor(mayStop bool) stats.Bounder {
	if mayStop {
		return stats.Sequence
	}
	return stats.Gaffke
}

// StopsOverCases reports whether the run's cases may have stopped early.
func StopsOverCases(dir *rundir.Dir) (bool, error) {
	for stop, err := range table.Stops.Rows(dir) {
		if err != nil || !config.Condition(stop.Condition).IsInteraction() {
			return err == nil, err
		}
	}
	return false, nil
}
