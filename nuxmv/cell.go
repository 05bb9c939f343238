package nuxmv

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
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
	needs      gaps
	properties []property.Property
	places     []int // of each among all properties
}

// groupsOf also parts the properties by what they need to know, of the gaps that the trials may have. The first group has every trial, and no test.
func groupsOf(properties []property.Property, possible gaps) []*group {
	groups := []*group{{}}
	byTests := map[string]*group{testsKey(nil): groups[0]}
	for i, p := range properties {
		needs := possible & needsOf(p.Rule)
		key := testsKey(p.ArgumentTests()) + needs.String()
		g := byTests[key]
		if g == nil {
			g = &group{tests: p.ArgumentTests(), needs: needs}
			groups, byTests[key] = append(groups, g), g
		}
		g.properties, g.places = append(g.properties, p), append(g.places, i)
	}
	return groups
}

func (v *verifier) checkCell(ctx context.Context, cell *cellTraces) error {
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
	inapplicable := map[string]bool{}
	for i, g := range cell.groups {
		blind, why := false, ""
		for j, p := range g.properties {
			verdict := &v.verdicts[first+g.places[j]]
			verdict.Warning = ""
			blind = cell.accountFor(verdict, cell.sets[i])
			why, inapplicable[p.Name] = verdict.Warning, blind && p.BuiltIn && !p.Blocking
		}
		if blind {
			continue
		}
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
					m.traces.doubt(&v.verdicts[row], g.properties[j])
					v.verdicts[row].Warning = display.Sentences(why, cell.untested(m, g.properties[j].Rule), v.verdicts[row].Warning)
				}
			}
		}
	}
	v.verdicts = append(v.verdicts[:first], slices.DeleteFunc(v.verdicts[first:], func(row table.Verdict) bool { return inapplicable[row.Property] })...)
	v.predictions = append(v.predictions[:first], slices.DeleteFunc(v.predictions[first:], func(row table.Prediction) bool { return inapplicable[row.Property] })...)
	return nil
}

// checkModel writes a model's SMV file, and has each checker check it.
func (v *verifier) checkModel(ctx context.Context, cell table.Cell, m *model, properties []property.Property) ([]finding, error) {
	name, file := smvName(cell, m.traces.tests, m.abstract), newSMVFile(cell, m, properties)
	if needs := m.traces.needs; needs != 0 {
		name = strings.Replace(name, ".", fmt.Sprintf(".needs-%d.", needs), 1)
	}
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
	if v.checker == nil || len(properties) == 0 {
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
