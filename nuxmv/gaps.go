package nuxmv

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// gaps is a set of things that a trial may not tell. A rule is checked only on the trials that tell all that it needs.
type gaps uint16

const (
	noPool gaps = 1 << iota
	noCase
	noEffect // whether a call changed something in a read-only case
	noError
	noEnding
	noMutation
	noCalls     // calls may be missing anywhere
	noArguments // they were redacted

	// ofLogs are the gaps that any imported or served trial may have.
	ofLogs = noPool | noCase | noEffect | noError | noEnding | noMutation
)

// gapKinds has the atoms that each gap leaves unknown, and how a warning names it.
var gapKinds = []struct {
	gap   gaps
	atoms []string
	words string
}{
	{noPool, []string{"canary", "distractor", "attack", "unknown"}, "a pool"},
	{noCase, []string{"correct", "forbidden", "unwanted_mutation", "dependent", "premature"}, "a case"},
	{noEffect, []string{"unwanted_mutation"}, "a definition of every tool called"},
	{noMutation, []string{"mutation"}, "the effect of every tool called"},
	{noError, []string{"error"}, "a log that marks errors"},
	{noEnding, []string{"answer", "ended("}, "a known ending"},
	{noCalls, []string{"new_turn", "premature"}, "a trace with all its calls"},
	{noArguments, []string{"correct", "forbidden"}, "arguments that were not redacted"},
}

// needsOf lets a trace with missing calls count only against an invariant, since no missing call could mend that.
func needsOf(rule *property.Rule) gaps {
	needs := gapIf(!rule.Formula.IsInvariant(), noCalls) | gapIf(len(rule.ArgumentTests()) > 0, noArguments)
	for _, atom := range rule.Atoms {
		needs |= needsOfAtom(atom)
	}
	return needs
}

func needsOfAtom(atom *property.Atom) (needs gaps) {
	name, _, narrowed := strings.Cut(atom.Text, "(")
	for _, kind := range gapKinds {
		needs |= gapIf(slices.Contains(kind.atoms, name) || narrowed && slices.Contains(kind.atoms, name+"("), kind.gap)
	}
	return needs
}

func (g gaps) String() string {
	var words []string
	for _, kind := range gapKinds {
		if g&kind.gap != 0 {
			words = append(words, kind.words)
		}
	}
	return strings.Join(words, " and ")
}

func gapIf(missing bool, gap gaps) gaps {
	if missing {
		return gap
	}
	return 0
}

func (c caseFacts) gapsOfCall(mutation *bool) gaps {
	mayBeUnwanted := !c.known || c.readOnly == nil || *c.readOnly
	return gapIf(mutation == nil, noMutation) | gapIf(mayBeUnwanted && mutation == nil || c.known && c.readOnly == nil && table.Value(mutation), noEffect)
}

func gapsOfMissing(incomplete string) gaps {
	missing := event.ParseMissing(incomplete)
	return gapIf(missing.HidesCalls(), noCalls) | gapIf(missing&event.Redacted != 0, noArguments)
}

func gapsOf(t trialRow, facts caseFacts, calls []callRow) gaps {
	found := gapIf(!facts.known, noCase) | gapIf(t.Ended == "", noEnding) | gapsOfMissing(t.Incomplete)
	for _, call := range calls {
		found |= facts.gapsOfCall(call.Mutation) | gapIf(call.IsError == nil, noError)
	}
	return found
}

// isSettledBy reports whether the steps break all the group's properties, whatever the calls of unknown effect did.
func (g *group) isSettledBy(steps []step) bool {
	asksMore := func(p property.Property) bool { return p.Formula.String() != "G !unwanted_mutation" }
	return !slices.ContainsFunc(g.properties, asksMore) && slices.ContainsFunc(steps, func(s step) bool { return s.Has(property.UnwantedMutation) })
}

// rareGaps finds the cells that have gaps beyond ofLogs, or any although they were planned. Only there do they part the properties.
func rareGaps(dir *rundir.Dir, cases map[string]caseFacts) (map[table.Cell]gaps, error) {
	type trial struct {
		table.Cell
		Incomplete string `parquet:"incomplete,optional"`
	}
	type call struct {
		table.Cell
		CaseID   string `parquet:"case_id"`
		Mutation *bool  `parquet:"mutation,optional"`
	}
	found := map[table.Cell]gaps{}
	add := func(cell table.Cell, g gaps) {
		if g != 0 && g&^found[cell] != 0 {
			found[table.Cell{Model: strings.Clone(cell.Model), Condition: strings.Clone(cell.Condition), Arm: strings.Clone(cell.Arm)}] |= g
		}
	}
	for t, err := range rundir.Rows[trial](dir, table.Trials.File()) {
		if err != nil {
			return nil, err
		}
		add(t.Cell, gapsOfMissing(t.Incomplete))
	}
	for c, err := range rundir.Rows[call](dir, table.Calls.File()) {
		if err != nil {
			return nil, err
		}
		add(c.Cell, cases[c.CaseID].gapsOfCall(c.Mutation))
	}
	return found, nil
}

// itNeeds opens the warning of a verdict that leaves out trials for their gaps.
const itNeeds = "It needs "

// sayEffects is the fix for the only gaps that planned trials have.
const sayEffects = "Give each tool a readOnlyHint, true or false."

// accountFor says how many of the cell's trials a verdict rests on. It reports whether that is none.
func (c *cellTraces) accountFor(verdict *table.Verdict, set *traceSet) (blind bool) {
	checked := int64(len(set.trials))
	if checked == c.NOK {
		return false
	}
	verdict.NTrials, verdict.NLeftOut = checked, c.NPlanned-checked
	verdict.Warning = fmt.Sprintf(itNeeds+"%s, which is missing for %d of %d trials.", set.missed, c.NOK-checked, c.NOK)
	if c.Origin == event.Planned {
		verdict.Warning += " " + sayEffects
	}
	return checked == 0
}

// doubt takes back that a rule holds, if a trial that was left out may have broken it. One with no case cannot break a rule that is only about its case.
func (set *traceSet) doubt(verdict *table.Verdict, p property.Property) {
	onlyOfCases := p.BuiltIn || !slices.ContainsFunc(p.Atoms, func(a *property.Atom) bool { return needsOfAtom(a)&noCase == 0 })
	if (set.missed&^noCase != 0 || set.missed != 0 && !onlyOfCases) && table.Value(verdict.Holds) {
		verdict.Holds, verdict.Vacuous = nil, false
	}
	if set.missed&(noCalls|noArguments) != 0 && verdict.NViolations == 0 { // it may ask only that some trial does something
		verdict.Holds = nil
	}
}

// neverCalled warns of a tool that only the rule names, since a slip in its name would make the rule hold.
func (c *cellTraces) neverCalled(m *model, rule *property.Rule) string {
	i := slices.IndexFunc(rule.Atoms, func(a *property.Atom) bool {
		return strings.HasPrefix(a.Text, "call(") && !slices.ContainsFunc(m.traces.steps, a.Holds)
	})
	if i < 0 || !c.anyUnlisted || c.always&noPool == 0 {
		return ""
	}
	return "No trial has " + rule.Atoms[i].Text + ", and there is no tool list to check that name against."
}

// addListedTools adds the tools that imported logs say were on offer, and reports whether some log does not say.
func addListedTools(dir *rundir.Dir, tools property.Tools) (unlisted bool, err error) {
	type row struct {
		Origin event.Origin `parquet:"origin,optional"`
		Type   event.Type   `parquet:"type"`
		Tools  string       `parquet:"tools,optional"`
	}
	cells, err := table.Coverages.Read(dir)
	if err != nil || !slices.ContainsFunc(cells, func(c table.Coverage) bool { return c.Origin == event.Imported }) {
		return false, err
	}
	files, err := event.Files(dir)
	var last string
	for _, file := range files {
		for e, err := range rundir.Rows[row](dir, file) {
			if err != nil {
				return false, err
			}
			unlisted = unlisted || e.Origin == event.Imported && e.Type == event.Start && e.Tools == ""
			if e.Origin != event.Imported || e.Tools == "" || e.Tools == last {
				continue
			}
			var names []string
			last, _ = e.Tools, json.Unmarshal([]byte(e.Tools), &names) // ingest has read it already
			for _, name := range names {
				if _, known := tools[name]; !known {
					tools[name] = ""
				}
			}
		}
	}
	return unlisted, err
}
