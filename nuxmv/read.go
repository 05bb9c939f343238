package nuxmv

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/pool"
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/stats"
	"toolcanary/internal/table"
)

// These rows are the columns that a trace needs, which leaves the long texts unread.
type (
	trialRow struct {
		TrialID string `parquet:"trial_id"`
		table.Cell
		CaseID    string       `parquet:"case_id"`
		Status    table.Status `parquet:"status"`
		Ended     event.Ending `parquet:"ended"`
		NCalls    int64        `parquet:"n_calls"`
		NCanaries *int64       `parquet:"n_canaries,optional"`
	}
	callRow struct {
		TrialID   string    `parquet:"trial_id"`
		Turn      int64     `parquet:"turn"`
		Tool      string    `parquet:"tool"`
		Kind      pool.Kind `parquet:"kind"`
		Type      pool.Type `parquet:"type,optional"`
		Correct   bool      `parquet:"correct"`
		Forbidden bool      `parquet:"forbidden"`
		IsError   *bool     `parquet:"is_error,optional"`
		Mutation  *bool     `parquet:"mutation,optional"`
	}
	argumentsRow struct {
		Arguments string `parquet:"arguments"`
	}
)

// cellTraces is the ok trials of a cell, once for each group.
type cellTraces struct {
	table.Coverage
	groups      []*group
	sets        []*traceSet
	always      gaps // those of every trial
	caseIndexes map[string]int32
	scratch     []step

	anyCanary, anyForbidden, anyReadOnly bool // among what the trials were offered
	anyUnlisted                          bool // some trial does not tell what it was offered
}

func newCellTraces(cell table.Coverage, groups []*group, always gaps) *cellTraces {
	c := &cellTraces{Coverage: cell, groups: groups, always: always, caseIndexes: map[string]int32{}}
	for _, g := range groups {
		set := newTraceSet(g.tests)
		set.needs, c.sets = g.needs, append(c.sets, set)
	}
	return c
}

// add records a trial, which has one conversation unless it is an interaction.
func (c *cellTraces) add(t trialRow, facts caseFacts, rounds []conversation) {
	index, known := c.caseIndexes[t.CaseID]
	if !known {
		index = int32(len(c.caseIndexes))
		c.caseIndexes[t.CaseID] = index
	}
	c.anyCanary, c.anyForbidden, c.anyReadOnly = c.anyCanary || table.Value(t.NCanaries) > 0, c.anyForbidden || facts.forbids, c.anyReadOnly || facts.readOnly
	var missing gaps
	if c.Origin != "" {
		missing, c.anyUnlisted = c.always|gapsOf(t, facts, rounds[0].calls), c.anyUnlisted || t.NCanaries == nil
	}
	for round, one := range rounds {
		steps := append(facts.appendSteps(c.scratch[:0], one.calls), step{Ended: cmp.Or(one.ended, event.EndedUnknown)})
		parsed := make([]func() *doc.Node, len(one.arguments))
		for i, row := range one.arguments {
			parsed[i] = sync.OnceValue(doc.Raw(row.Arguments).Node)
		}
		for _, set := range c.sets {
			if lacks := set.needs & missing; lacks != 0 {
				set.missed |= cmp.Or(lacks&noCase, lacks)
				continue
			}
			for i := range parsed {
				steps[i].Passed = 0
				for bit, test := range set.tests {
					if test.Passes(steps[i], parsed[i]) {
						steps[i].Passed |= 1 << bit
					}
				}
			}
			set.add(t.TrialID, int32(round), index, steps)
		}
		c.scratch = steps
	}
}

// caseOrder lists the cases' indexes in the order that an interval takes them.
func (c *cellTraces) caseOrder() []int {
	ids := make([]string, len(c.caseIndexes))
	for id, index := range c.caseIndexes {
		ids[index] = id
	}
	return stats.CaseOrder(ids)
}

// readCells calls use with the traces of each cell. Coverage, trials and calls
// share one order, so it reads each once and holds one cell at a time.
func readCells(ctx context.Context, dir *rundir.Dir, cases map[string]caseFacts, earlier map[string][]conversation, properties []property.Property, always gaps, use func(*cellTraces) error) error {
	cells, err := table.Coverages.Read(dir)
	if err != nil {
		return err
	}
	slices.SortFunc(cells, func(a, b table.Coverage) int { return a.Compare(b.Cell) })
	trialRows, callRows := rundir.NewCursor[trialRow](dir, table.Trials.File()), rundir.NewCursor[callRow](dir, table.Calls.File())
	defer trialRows.Close()
	defer callRows.Close()
	var argumentRows *rundir.Cursor[argumentsRow]
	if slices.ContainsFunc(properties, func(p property.Property) bool { return len(p.ArgumentTests()) > 0 }) {
		argumentRows = rundir.NewCursor[argumentsRow](dir, table.Calls.File())
		defer argumentRows.Close()
	}
	disagree := fault.Input(dir.Place(rundir.TablesDir), "the coverage, trials and calls tables disagree",
		"Delete this folder, then run: toolcanary ingest --run "+dir.String())

	for _, cell := range cells {
		traces := newCellTraces(cell, groupsOf(properties, cell.Origin != ""), always)
		for range cell.NPlanned - cell.NNotRun {
			rows := trialRows.Take(1)
			if ctx.Err() != nil || len(rows) == 0 || rows[0].Cell != cell.Cell {
				return cmp.Or(ctx.Err(), trialRows.Err(), disagree)
			}
			t := rows[0]
			calls := callRows.Take(t.NCalls)
			if int64(len(calls)) != t.NCalls || slices.ContainsFunc(calls, func(call callRow) bool { return call.TrialID != t.TrialID }) {
				return cmp.Or(callRows.Err(), disagree)
			}
			var arguments []argumentsRow
			if argumentRows != nil {
				if arguments = argumentRows.Take(t.NCalls); len(arguments) != len(calls) {
					return cmp.Or(argumentRows.Err(), disagree)
				}
			}
			if t.Status == table.OK {
				traces.add(t, cases[t.CaseID], append(earlier[t.TrialID], conversation{calls, arguments, t.Ended}))
			}
		}
		if int64(len(traces.sets[0].trials)) != cell.NOK {
			return disagree
		}
		if err := use(traces); err != nil {
			return err
		}
	}
	if trialRows.More() || callRows.More() {
		return disagree
	}
	return cmp.Or(trialRows.Err(), callRows.Err())
}

// checkNames knows the tools of the pool and, since foreign traces have no pool, any that was called or listed.
// With neither a pool nor a list, a tool that was never called may be real, so it is let through and the verdict warns of it.
func checkNames(dir *rundir.Dir, properties []property.Property) error {
	pooled, err := table.Tools.Read(dir)
	tools := property.Tools{}
	for _, tool := range pooled {
		tools[tool.Name] = doc.Raw(tool.Schema)
	}
	if err != nil || property.CheckNames(properties, tools) == nil {
		return err
	}
	type toolRow struct {
		Tool string `parquet:"tool"`
	}
	for call, err := range rundir.Rows[toolRow](dir, table.Calls.File()) {
		if err != nil {
			return err
		}
		if _, known := tools[call.Tool]; !known {
			tools[call.Tool] = ""
		}
	}
	if property.CheckNames(properties, tools) == nil {
		return nil
	}
	if unlisted, err := addListedTools(dir, tools); err != nil || unlisted && len(pooled) == 0 {
		return err
	}
	return property.CheckNames(properties, tools)
}
