package nuxmv

import (
	"context"
	"fmt"

	"toolcanary/internal/phrase"
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// verifier checks the cells of one run, and gathers the rows of its tables.
type verifier struct {
	dir        *rundir.Dir
	checker    *checker // nil checks only in process
	properties []property.Property

	verdicts    []table.Verdict
	predictions []table.Prediction
	transitions []table.Transition
	unanswered  []string // why the installed checker gave no answer, for each file where it did not
}

// group is the properties that test the same arguments. They share a model, whose prefixes part on no other test.
type group struct {
	tests      []*property.Atom
	properties []property.Property
	places     []int // of each among all properties
}

func groupsOf(properties []property.Property) (groups []*group) {
	byTests := map[string]*group{}
	for i, p := range properties {
		key := testsKey(p.ArgumentTests())
		g := byTests[key]
		if g == nil {
			g = &group{tests: p.ArgumentTests()}
			groups, byTests[key] = append(groups, g), g
		}
		g.properties, g.places = append(g.properties, p), append(g.places, i)
	}
	return groups
}

func (v *verifier) checkCell(ctx context.Context, cell *cellTraces, groups []*group) error {
	first := len(v.verdicts)
	for _, p := range v.properties {
		verdict := newVerdict(cell.Coverage, p)
		v.verdicts = append(v.verdicts, verdict)
		v.predictions = append(v.predictions, table.Prediction{Cell: cell.Cell, Property: p.Name, Checked: verdict.Checked})
	}
	if cell.NOK == 0 {
		return nil
	}
	v.transitions = append(v.transitions, cell.sets[0].transitions(cell.Cell)...)
	caseOrder := cell.caseOrder()
	for i, g := range groups {
		for _, m := range []*model{cell.sets[i].exact(), cell.sets[i].abstract()} {
			findings, err := v.checkModel(ctx, cell.Cell, m, g.properties)
			if err != nil {
				return err
			}
			for j, f := range findings {
				if row := first + g.places[j]; m.abstract {
					m.fillPrediction(&v.predictions[row], f)
				} else {
					m.fillVerdict(&v.verdicts[row], f, caseOrder)
					v.verdicts[row].Warning = phrase.Sentences(cell.untested(m, g.properties[j].Rule), v.verdicts[row].Warning)
				}
			}
		}
	}
	return nil
}

// checkModel writes a model's SMV file, and has each checker check it.
func (v *verifier) checkModel(ctx context.Context, cell table.Cell, m *model, properties []property.Property) ([]finding, error) {
	name, file := smvName(cell, m.traces.tests, m.abstract), newSMVFile(cell, m, properties)
	if err := v.dir.Commit(name, file.write); err != nil {
		return nil, err
	}
	findings := make([]finding, len(properties))
	for i, p := range properties {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		o, err := m.check(p.Rule)
		if findings[i] = (finding{outcome: o, file: name}); err != nil {
			findings[i] = finding{file: name, unproven: "Unknown: " + err.Error() + "."}
		}
	}
	if v.checker == nil {
		return findings, nil
	}
	said, failure := v.checker.run(ctx, v.dir.LocalPath(name), file.Properties)
	if failure != nil {
		v.unanswered = append(v.unanswered, failure.Error())
		for i := range findings {
			findings[i].unproven = "Unknown: " + failure.Error() + "."
		}
		return findings, ctx.Err()
	}
	for i, a := range said.answers {
		f := &findings[i]
		if f.unproven != "" {
			continue
		}
		if dispute := m.dispute(a, f.outcome, properties[i].Logic); dispute != "" {
			return nil, fmt.Errorf("%s: toolcanary and %s disagree on %.80q: %s\n  One of them has a bug, so no verdicts were written. Keep this file, and report it",
				v.dir.LocalPath(name), said.version, properties[i].Name, dispute)
		}
		if f.checked.Checker = said.version; a.path != nil {
			f.checked.CheckerTrace = traceText(m.stepsOn(a.path))
		}
	}
	return findings, nil
}
