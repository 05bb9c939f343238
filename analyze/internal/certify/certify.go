// Package certify turns attack interactions into bounds on survival, and description edits into shares.
package certify

import (
	"cmp"
	"context"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/tree"
)

// results holds the package's tables.
type results struct {
	bounds  []table.Bound
	curves  []table.Survival
	effects []table.ArmEffect
	edits   []table.EditShare
}

// Write commits the package's tables, and returns the names of any other files that it wrote.
func Write(_ context.Context, dir *rundir.Dir, db *aggregate.DB) (files []string, err error) {
	setup, setupErr := plan.Load(dir)
	cells, err := table.Coverages.Read(dir)
	if err := cmp.Or(setupErr, err); err != nil {
		return nil, err
	}
	// The SQL needs these two tables for what only the plan knows.
	draws, edited := plannedDraws(setup), rowset.Where(cells, func(c table.Coverage) bool { return editIn(c) != "" })
	if err := cmp.Or(table.Draws.Write(dir, draws), table.Copies.Write(dir, copiesOf(setup, edited))); err != nil {
		return nil, err
	}
	var r results
	if draws != nil {
		r.addAttacks(db, setup)
	}
	if edited != nil {
		r.edits = editShares(db, edited, estimate.BounderFor(setup.Stop != nil))
	}
	if err := db.Err(); err != nil {
		return nil, err
	}
	err = cmp.Or(table.Bounds.Write(dir, r.bounds), table.SurvivalCurves.Write(dir, r.curves), table.ArmEffects.Write(dir, r.effects), table.EditShares.Write(dir, r.edits))
	if err != nil || r.bounds == nil {
		return nil, cmp.Or(err, dir.Remove(rundir.CertificatesFile))
	}
	content, err := tree.Indented(r.certificates(setup))
	if err != nil {
		return nil, err
	}
	return []string{rundir.CertificatesFile}, dir.CommitBytes(rundir.CertificatesFile, content)
}

// Sections describes the results for the report. A run that has none gets no section.
func Sections(dir *rundir.Dir) ([]page.Section, error) {
	var (
		r     results
		stops []table.Stop
		setup *plan.Setup
		errs  [6]error
	)
	r.bounds, errs[0] = table.Bounds.Read(dir)
	r.curves, errs[1] = table.SurvivalCurves.Read(dir)
	r.effects, errs[2] = table.ArmEffects.Read(dir)
	r.edits, errs[3] = table.EditShares.Read(dir)
	stops, errs[4] = table.Stops.Read(dir)
	if len(r.bounds)+len(r.edits)+len(stops) > 0 {
		setup, errs[5] = plan.Load(dir)
	}
	if err := cmp.Or(errs[:]...); err != nil || setup == nil {
		return nil, err
	}
	sections := []page.Section{stopSection(setup, stops), r.attackSection(setup), r.editSection()}
	return slices.DeleteFunc(sections, func(s page.Section) bool { return s.Blocks == nil }), nil
}
