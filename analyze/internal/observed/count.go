// Package observed describes the trials that no plan lists: those imported from logs, and those of served clients.
package observed

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// counts is what the section shows.
type counts struct {
	cells    []*cell
	sources  map[string]*source
	rejects  []table.Reject // the first few
	nRejects int64
}

type cell struct {
	table.Coverage
	nCalls, nTrapped, nIncomplete int64
	missing                       event.Missing
	success                       []table.SuccessRate
	tools                         map[string]*tool
}

// tool counts a cell's calls to one name.
type tool struct {
	name            string
	kind            pool.Kind
	family          pool.Type
	nCalls, nTrials int64
	// nMarked counts the calls that are known to have failed or not, and nErrors those that did.
	nMarked, nErrors int64
	example, last    string // trials
}

// source is a log or a client.
type source struct {
	name                      string
	formats                   []string
	nTrials, nCalls, nRejects int64
}

func (c *counts) source(name string) *source {
	if c.sources[name] == nil {
		c.sources[name] = &source{name: name}
	}
	return c.sources[name]
}

func count(dir *rundir.Dir) (*counts, error) {
	coverage, err := table.Coverages.Read(dir)
	c, byKey := &counts{sources: map[string]*source{}}, map[table.Cell]*cell{}
	for _, row := range coverage {
		if row.Origin != event.Planned {
			byKey[row.Cell] = &cell{Coverage: row, tools: map[string]*tool{}}
			c.cells = append(c.cells, byKey[row.Cell])
		}
	}
	if err = cmp.Or(err, c.addRejects(dir)); err != nil || c.cells == nil {
		return c, err
	}
	rates, err := table.SuccessRates.Read(dir)
	for _, row := range rates {
		if in := byKey[row.Cell]; in != nil {
			in.success = append(in.success, row)
		}
	}
	return c, cmp.Or(err, c.addTrials(dir, byKey), addCalls(dir, byKey))
}

func (c *counts) addRejects(dir *rundir.Dir) error {
	for row, err := range table.Rejects.Rows(dir) {
		if err != nil {
			return err
		}
		c.source(row.Source).nRejects++
		if c.nRejects++; c.nRejects <= mostRows {
			c.rejects = append(c.rejects, row)
		}
	}
	return nil
}

func (c *counts) addTrials(dir *rundir.Dir, cells map[table.Cell]*cell) error {
	type trial struct {
		table.Cell
		NCalls     int64        `parquet:"n_calls"`
		Trapped    bool         `parquet:"trapped"`
		Origin     event.Origin `parquet:"origin,optional"`
		Source     string       `parquet:"source,optional"`
		Format     string       `parquet:"format,optional"`
		Incomplete string       `parquet:"incomplete,optional"`
	}
	for t, err := range rundir.Rows[trial](dir, table.Trials.File()) {
		if err != nil {
			return err
		}
		if in := cells[t.Cell]; in != nil {
			in.nCalls, in.nTrapped = in.nCalls+t.NCalls, in.nTrapped+rowset.OneIf(t.Trapped)
			in.nIncomplete, in.missing = in.nIncomplete+rowset.OneIf(t.Incomplete != ""), in.missing|event.ParseMissing(t.Incomplete)
			from := c.source(t.Source)
			from.nTrials, from.nCalls = from.nTrials+1, from.nCalls+t.NCalls
			if format := cmp.Or(t.Format, "a served client"); !slices.Contains(from.formats, format) {
				from.formats = append(from.formats, format)
			}
		}
	}
	return nil
}

func addCalls(dir *rundir.Dir, cells map[table.Cell]*cell) error {
	type call struct {
		TrialID string `parquet:"trial_id"`
		table.Cell
		Tool    string    `parquet:"tool"`
		Kind    pool.Kind `parquet:"kind"`
		Type    pool.Type `parquet:"type,optional"`
		IsError *bool     `parquet:"is_error,optional"`
	}
	for row, err := range rundir.Rows[call](dir, table.Calls.File()) {
		if err != nil {
			return err
		}
		in := cells[row.Cell]
		if in == nil {
			continue
		}
		// A tool is of the kind unknown in a trial that was not offered it.
		key := string(row.Kind) + " " + row.Tool
		t := in.tools[key]
		if t == nil {
			t = &tool{name: row.Tool, kind: row.Kind, family: row.Type, example: row.TrialID}
			in.tools[key] = t
		}
		if table.Value(row.IsError) {
			if t.nErrors++; t.nErrors == 1 {
				t.example = row.TrialID
			}
		}
		t.nCalls, t.nMarked = t.nCalls+1, t.nMarked+rowset.OneIf(row.IsError != nil)
		t.nTrials, t.last = t.nTrials+rowset.OneIf(row.TrialID != t.last), row.TrialID
	}
	return nil
}
