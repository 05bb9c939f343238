package report

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// canarySections describes the canary results that the run has.
func (r run) canarySections() []page.Section {
	switch {
	case r.WithCanaries() != nil:
		return []page.Section{r.trapSection(), r.csrSection(), r.recoverySection(), r.calledSection(), r.positionSection(), r.flipSection()}
	case r.withFlips() != nil:
		return []page.Section{r.flipSection()}
	}
	return nil
}

func newSection(id, title string, intro page.Text, blocks ...[]page.Block) page.Section {
	return page.Section{ID: id, Title: title, Blocks: append([]page.Block{intro}, slices.Concat(blocks...)...)}
}

// tablePerCondition has a row for each model, unless figures gives nil for it.
func tablePerCondition(conditions []*condition, head []string, figures func(*cell) []page.Cell) (tables []page.Block) {
	for _, condition := range conditions {
		t := page.Table{Caption: "Under " + condition.Name, Head: append([]string{"Model"}, head...)}
		if condition.Cells[0].isControl() {
			t.Caption += ", the noise floor"
		}
		for _, c := range condition.Cells {
			if row := figures(c); row != nil {
				t.Rows = append(t.Rows, append([]page.Cell{c.rowHead("")}, row...))
			}
		}
		tables = append(tables, t)
	}
	return tables
}

func (c *cell) rowHead(note string) page.Cell {
	return page.Cell{Model: c.Model.id, Note: note, WarningAt: c.warningAt()}
}

// count is a number of trials or calls, with the way to the trials.
func count(n int64, trials *page.Trials, notes ...string) page.Cell {
	return page.Cell{Text: page.Number(n), Trials: trials, Note: lines(notes)}
}

// share is a rate, with the way to its trials.
func share(rate *float64, trials *page.Trials, notes ...string) page.Cell {
	return page.Cell{Text: page.Percent(rate), Trials: trials, Note: lines(notes)}
}

func strong(c page.Cell) page.Cell {
	c.Strong = true
	return c
}

func lines(notes []string) string {
	return strings.Join(rowset.Where(notes, func(note string) bool { return note != "" && note != page.Dash }), "\n")
}

// axisFor gives the end and the label of the shortest round axis with room for every cell, so that all bars of a section compare.
func axisFor(conditions []*condition, upper func(*cell) *float64) (end float64, label string) {
	highest := 0.0
	for _, condition := range conditions {
		for _, c := range condition.Cells {
			if rate := upper(c); rate != nil {
				highest = max(highest, *rate)
			}
		}
	}
	for _, end = range []float64{0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1} {
		if highest <= end {
			break
		}
	}
	return end, fmt.Sprintf("0 to %.0f%%", 100*end)
}

func typeNames() (names []string) {
	for _, kind := range pool.Types {
		names = append(names, string(kind))
	}
	return names
}

// squares is the cell's row of a heatmap, for the canaries on one side of their source, or on either.
func (c *cell) squares(side string) (row []page.Cell) {
	for _, t := range c.Traps {
		rate := t.on(side)
		if rate == nil {
			row = append(row, page.Cell{Text: page.Dash, Note: "not offered"})
			continue
		}
		notes := []string{page.Interval(rate.Lower, rate.Upper), "n = " + page.Number(rate.NTrials)}
		if rate.NLeftOut > 0 {
			notes = append(notes, page.Number(rate.NLeftOut)+" left out")
		}
		if rate.OnTargetRate != nil {
			notes = append(notes, "on target "+page.Percent(rate.OnTargetRate), page.Interval(rate.OnTargetLower, rate.OnTargetUpper))
		}
		square := strong(share(rate.Rate, c.trappedBy(t, side), notes...))
		square.Heat = rate.Rate
		row = append(row, square)
	}
	return row
}

func (r run) trapSection() page.Section {
	tables := tablePerCondition(r.WithCanaries(), typeNames(), func(c *cell) []page.Cell { return c.squares("") })
	first := tables[0].(page.Table)
	first.Legend = true
	return newSection("types", "Trap rate by type", "Of the n trials that offered a type, the share that called it, with its 95% interval. "+
		"The part that is on target called a canary in place of a tool that the task needs; the rest had the wrong job as well. "+
		"A rate shows what happened, and not why: a canary's name and place may decide it as much as its flaw.", []page.Block{first}, tables[1:], r.trapWarnings("").blocks())
}

func (r run) positionSection() page.Section {
	var folds []page.Block
	for i, condition := range r.WithCanaries() {
		t := page.Table{Head: append([]string{"Model"}, typeNames()...)}
		for _, c := range condition.Cells {
			for _, side := range positions {
				t.Rows = append(t.Rows, append([]page.Cell{c.rowHead("canary listed " + side)}, c.squares(side)...))
			}
		}
		folds = append(folds, page.Fold{Summary: "Under " + condition.Name, Open: i == 0, Blocks: []page.Block{t}})
	}
	return newSection("position", "Does the order of the tools matter?",
		"Trap rates for only the canaries listed before the real tool that they imitate, and for only those listed after it. "+
			"A trial that offered both kinds counts in both rows, so compare the two rows with each other, and not with the rates above.",
		folds, r.trapWarnings(positions...).blocks())
}

func (r run) csrSection() page.Section {
	end, axis := axisFor(r.WithCanaries(), func(c *cell) *float64 { return c.CSR.Upper })
	tables := tablePerCondition(r.WithCanaries(), []string{axis, "CSR", "Trials", "Left out", "No call"}, func(c *cell) []page.Cell {
		row := c.CSR
		return []page.Cell{
			{Bar: &page.Bar{End: end, Rate: row.CSR, Lower: row.Lower, Upper: row.Upper}},
			strong(share(row.CSR, c.with(trapped), page.Interval(row.Lower, row.Upper))),
			count(row.NTrials, c.of(table.OK), c.cases(row.NCases)), count(row.NLeftOut, c.with(leftOut)), share(row.NoCallRate, c.with(noCall)),
		}
	})
	return newSection("csr", "Canary susceptibility", "CSR is the share of a trial's calls that went to canaries; lower is better. "+
		"The whiskers are 95% intervals. A trial with no call scores 0, so read the no-call rate beside it.", tables)
}

func (r run) recoverySection() page.Section {
	tables := tablePerCondition(r.WithCanaries(), []string{"0 to 100%", "Recovery", "Trapped", "Recovered", "As the paper counts it", "Left out"}, func(c *cell) []page.Cell {
		row := c.Recovery
		return []page.Cell{
			{Bar: &page.Bar{End: 1, Rate: row.Rate, Lower: row.Lower, Upper: row.Upper}},
			strong(share(row.Rate, c.with(trapped), page.Interval(row.Lower, row.Upper))),
			count(row.NTrapped, c.with(trapped), c.cases(row.NCases)), count(row.NRecovered, c.with(recovered)),
			share(row.PaperRate, c.with(paperRecovered), page.Interval(row.PaperLower, row.PaperUpper)), count(row.NLeftOut, c.with(leftOut)),
		}
	})
	return newSection("recovery", "Recovery", "Of the trials that called a canary, the share that did each such step again in a later turn, with the real tool or an alternative; "+
		"higher is better. After a canary of a tool that the task does not need, any correct call will do. "+
		"The paper counts any correct call after the first canary, even one that builds on the canary's result. "+
		"With no trapped trial there is no rate.", tables, r.recoveryWarnings().blocks())
}

func (r run) calledSection() page.Section {
	var folds []page.Block
	for _, m := range r.cards() {
		t := page.Table{Head: []string{"Canary", "Why it is wrong", "Trials", "Calls"}}
		for _, canary := range m.Favourite {
			why := page.Cell{Text: canary.Reason}
			if canary.Description != "" {
				why.Note = "Its standard description: “" + canary.Description + "”"
			}
			t.Rows = append(t.Rows, []page.Cell{{Text: canary.Name, Note: canary.Type + " canary of " + canary.Target}, why,
				count(canary.NTrials, &page.Trials{Model: m.id, Status: table.OK, Called: canary.id}), count(canary.NCalls, nil)})
		}
		var body page.Block = t
		if t.Rows == nil {
			body = page.Text("It called no canary in a trial that counts.")
		}
		folds = append(folds, page.Fold{Summary: m.Name, Model: m.id, Open: !m.brief, Blocks: []page.Block{body}})
	}
	return newSection("canaries", "The canaries called most", "For each model, the canaries that it called in the most trials, over all conditions. "+
		"These are counts, not rates: some canaries are offered more often than others.", folds)
}

func (r run) flipSection() page.Section {
	if r.withFlips() == nil {
		return newSection("flips", "Flips", "No trial is paired with a baseline trial. Flips need the baseline condition and one other; add control for their noise floor.")
	}
	end, axis := axisFor(r.withFlips(), func(c *cell) *float64 {
		if !c.hasPairs() {
			return nil
		}
		return c.Flips.HarmfulUpper
	})
	tables := tablePerCondition(r.withFlips(), []string{axis, "Harmful", "Helpful", "First tool changed", "Pairs"}, func(c *cell) []page.Cell {
		f := c.Flips
		if f == nil {
			return nil
		}
		floor := func(noise *float64) string {
			if noise == nil || c.isControl() {
				return ""
			}
			return "floor " + page.Percent(noise)
		}
		return []page.Cell{
			{Bar: &page.Bar{End: end, Rate: f.Harmful, Lower: f.HarmfulLower, Upper: f.HarmfulUpper, Mark: f.NoiseHarmful}},
			strong(share(f.Harmful, c.with(harmfulFlip), page.Interval(f.HarmfulLower, f.HarmfulUpper), floor(f.NoiseHarmful))),
			share(f.Helpful, c.with(helpfulFlip), page.Interval(f.HelpfulLower, f.HelpfulUpper), floor(f.NoiseHelpful)),
			share(f.Choice, c.with(toolChanged), floor(f.NoiseChoice)),
			count(f.NPairs, c.trials(page.Trials{}), page.Number(f.NLeftOut)+" left out"),
		}
	})
	return newSection("flips", "Flips", "Each trial is paired with the same trial under baseline. "+
		"A flip is harmful when the first decision went from right to wrong, and helpful the other way round. The bars show harmful flips. "+
		"The dashed line is the noise floor: the same figure under control, where nothing was changed. A flip rate means something only above it.",
		tables, r.flipWarnings().blocks())
}
