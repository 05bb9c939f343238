package event

import (
	"slices"
	"strings"

	"toolcanary/internal/rundir"
)

// ServedNames has, for each model of a run, the sorted names under which its servers have answered.
type ServedNames map[string][]string

// Add notes one more name.
func (s ServedNames) Add(model, served string) {
	if i, found := slices.BinarySearch(s[model], served); !found {
		s[strings.Clone(model)] = slices.Insert(s[model], i, strings.Clone(served))
	}
}

// ReadServedNames reads them from the sealed events of planned trials.
func ReadServedNames(dir *rundir.Dir) (ServedNames, error) {
	type row struct {
		Model  string `parquet:"model"`
		Origin Origin `parquet:"origin,optional"`
		Served string `parquet:"served_model,optional"`
	}
	files, err := Files(dir)
	names := ServedNames{}
	for _, file := range files {
		for r, err := range rundir.Rows[row](dir, file) {
			if err != nil {
				return nil, err
			}
			if r.Origin == Planned && r.Served != "" {
				names.Add(r.Model, r.Served)
			}
		}
	}
	return names, err
}
