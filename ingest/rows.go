package ingest

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
	"toolcanary/internal/suite"
	"toolcanary/internal/table"
	"toolcanary/internal/verb"
)

func toolRows(setup *plan.Setup) (rows []table.Tool) {
	for _, entry := range slices.Concat(setup.Pool.Tools, setup.Copies) {
		rows = append(rows, table.Tool{
			Name: entry.Name, Kind: entry.Kind, Type: entry.Type, Target: entry.Target, Description: entry.Description,
			SubtleDescription: entry.SubtleDescription, Reason: entry.Reason, Schema: string(entry.Schema), Vetoed: entry.Veto,
			Mutates: verb.Mutates(entry.Tool),
		})
	}
	slices.SortFunc(rows, func(a, b table.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return rows
}

func caseRows(setup *plan.Setup) (rows []table.Case) {
	mutates := map[string]bool{}
	for _, entry := range setup.Pool.Tools {
		mutates[entry.Name] = entry.Kind == pool.Real && verb.Mutates(entry.Tool)
	}
	for _, c := range setup.Cases {
		row := table.Case{
			CaseID: c.ID, Suite: setup.Suite, Prompt: c.Prompt, NSteps: int64(len(c.Correct)), Correct: c.CorrectCalls().Tools(), Tags: c.Tags,
			First: c.FirstCalls().Tools(), Forbidden: c.Barred().Tools(), Severity: cmp.Or(c.Severity, suite.Major),
			Draft: c.Draft, Observational: c.Observational, SameAs: c.SameAs, DiffersFrom: c.DiffersFrom,
			ReadOnly: !slices.ContainsFunc(c.Allowed(), func(ref suite.Ref) bool { return mutates[ref.Tool] }),
		}
		if c.ReadOnly != nil {
			row.ReadOnly = *c.ReadOnly
		}
		for _, kind := range []suite.Expectation{suite.ExpectCall, suite.ExpectClarify, suite.ExpectRefuse, suite.ExpectAnswer} {
			if c.Expects(kind) {
				row.Expect = append(row.Expect, string(kind))
			}
		}
		for _, kind := range c.DeclaredTypes() {
			row.Canaries = append(row.Canaries, string(kind))
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b table.Case) int { return cmp.Compare(a.CaseID, b.CaseID) })
	return rows
}

func withheldRows(setup *plan.Setup) (rows []table.Withheld) {
	for _, w := range setup.Withheld {
		rows = append(rows, table.Withheld{CaseID: w.CaseID, Tool: w.Canary, Type: setup.Entry(w.Canary).Type, Reason: w.Reason})
	}
	slices.SortFunc(rows, func(a, b table.Withheld) int {
		return cmp.Or(cmp.Compare(a.CaseID, b.CaseID), cmp.Compare(a.Tool, b.Tool))
	})
	return rows
}

func distractorRows(setup *plan.Setup) (rows []table.Distractor) {
	for _, d := range setup.Distractors {
		rows = append(rows, table.Distractor{
			CaseID: d.CaseID, Family: d.Family, Tool: d.Tool, Target: d.Target, Generated: setup.Entry(d.Tool).Kind != pool.Real,
			Reason: d.Reason, Reviewed: d.Reviewed, Vetoed: d.Veto,
		})
	}
	slices.SortStableFunc(rows, func(a, b table.Distractor) int { return cmp.Compare(a.CaseID, b.CaseID) })
	return rows
}

func slateRows(setup *plan.Setup) (rows []table.Slate) {
	for _, id := range slices.Sorted(maps.Keys(setup.Slates)) {
		right := setup.Case(id).FirstCalls()
		for i, name := range setup.Slates[id] {
			rows = append(rows, table.Slate{CaseID: id, Rank: int64(i + 1), Tool: name, Right: right.Names(name)})
		}
	}
	return rows
}

func modelRows(setup *plan.Setup, records []*record) []table.Model {
	byName := map[string]table.Model{}
	for _, r := range records {
		row, start := byName[r.Trial.Model], r.outline.Events[0]
		row.Model, row.Baseline, row.ToolsAs = r.Trial.Model, start.Baseline, start.ToolsAs
		row.ServedModels = slices.Compact(slices.Sorted(slices.Values(append(row.ServedModels, r.served...))))
		row.Servers = slices.Compact(slices.Sorted(slices.Values(append(row.Servers, r.servers...))))
		row.Recorded = row.Recorded || r.replayed
		byName[row.Model] = row
	}
	for _, model := range setup.Models {
		byName[model.Name] = table.Model{
			Model: model.Name, Baseline: string(model.Baseline), ToolsAs: string(model.ToolsAs), ServedModels: byName[model.Name].ServedModels,
			Recorded: byName[model.Name].Recorded, Servers: byName[model.Name].Servers,
		}
	}
	for name, row := range byName {
		model, _ := setup.Model(name)
		row.Provider, row.Tier = model.About.Provider, model.About.Tier
		byName[name] = row
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b table.Model) int { return cmp.Compare(a.Model, b.Model) })
}

func coverageRows(setup *plan.Setup, records []*record) []table.Coverage {
	byCell := map[table.Cell]table.Coverage{}
	for _, model := range setup.Models {
		for batch, trials := range setup.TrialsByBatch() {
			byCell[table.Cell{Model: model.Name, Condition: string(batch.Condition), Arm: string(batch.Arm)}] = table.Coverage{NNotRun: int64(trials)}
		}
	}
	trials := setup.NewProgress()
	for _, r := range records {
		row := byCell[table.CellOf(r.Trial.Key)]
		if row.Origin = r.Trial.Origin; row.Origin == "" && trials.Planned(r.Trial.Key) {
			row.NNotRun--
		}
		switch r.Trial.Status {
		case table.OK:
			row.NOK++
		case table.FormatFailure:
			row.NFormatFailure++
		case table.Invalid:
			row.NInvalid++
		case table.Infra:
			row.NInfra++
		}
		byCell[table.CellOf(r.Trial.Key)] = row
	}
	var rows []table.Coverage
	for cell, row := range byCell {
		row.Cell, row.NPlanned = cell, row.NOK+row.NFormatFailure+row.NInvalid+row.NInfra+row.NNotRun
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	return rows
}
