package study

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// call is the columns of table.Call that pick an example.
type call struct {
	event.Key
	Status table.Status `parquet:"status"`
	Step   int64        `parquet:"step"`
	Tool   string       `parquet:"tool"`
	Kind   pool.Kind    `parquet:"kind"`
	Type   pool.Type    `parquet:"type,optional"`
	Target string       `parquet:"target,optional"`
}

// addExamples picks the plainest trap: in a plain trial, of a canary that imitates
// a tool of the case, under declared, and early. Ties go to the first in the calls table.
func (r *results) addExamples(ctx context.Context, dir *rundir.Dir, f *facts) error {
	type key struct {
		model string
		kind  int
	}
	type candidate struct {
		call
		flaws [4]float64
	}
	best := map[key]candidate{}
	placeOf := func(c *call) metrics.Placed { return metrics.Placed{Cell: table.CellOf(c.Key), CaseID: c.CaseID} }
	err := eachRow(ctx, dir, f, table.Calls.File(), placeOf, func(_ *cell, inCase int, c *call) {
		if c.Kind != pool.Canary || c.Status != table.OK {
			return
		}
		at, flaws := key{c.Model, slices.Index(pool.Types, c.Type)}, [4]float64{
			rowset.Indicator(c.Arm != ""), rowset.Indicator(!slices.Contains(f.cases[inCase].Correct, c.Target)), rowset.Indicator(c.Condition != string(config.Declared)), float64(c.Step)}
		if held, known := best[at]; !known || slices.Compare(flaws[:], held.flaws[:]) < 0 {
			best[at] = candidate{*c, flaws}
		}
	})
	tools, toolsErr := table.Tools.Read(dir)
	for _, at := range slices.SortedFunc(maps.Keys(best), func(a, b key) int { return cmp.Or(cmp.Compare(a.model, b.model), cmp.Compare(a.kind, b.kind)) }) {
		c := best[at]
		r.examples = append(r.examples, table.TrappedExample{
			Cell: table.CellOf(c.Key), Type: c.Type, TrialID: c.ID(), CaseID: c.CaseID, Prompt: f.cases[f.places[c.CaseID]].Prompt,
			Tool: c.Tool, Target: c.Target, Reason: first(tools, func(t table.Tool) bool { return t.Name == c.Tool }).Reason,
		})
	}
	return cmp.Or(err, toolsErr)
}
