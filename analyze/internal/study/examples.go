package study

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

func (r *results) addExamples(dir *rundir.Dir, f *facts) error {
	if f.withCanaries() == nil {
		return nil
	}
	tools, err := table.Tools.Read(dir)
	r.examples = aggregate.Rows[table.TrappedExample](f.db, "SELECT *, NULL AS reason FROM aggregate.plainest_traps")
	for i, e := range r.examples {
		r.examples[i].Reason = first(tools, func(t table.Tool) bool { return t.Name == e.Tool }).Reason
	}
	slices.SortFunc(r.examples, func(a, b table.TrappedExample) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(slices.Index(pool.Types, a.Type), slices.Index(pool.Types, b.Type)))
	})
	return err
}
