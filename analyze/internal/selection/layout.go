package selection

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

const (
	mostRows        = 60 // of a table
	mostSummaryRows = 30 // of one that goes to the terminal too
	mostNamed       = 3  // things listed in one sentence
	longestName     = 80
)

func short(name string) string { return display.Shorten(name, longestName) }

func conditionOf(cell table.Cell) string { return page.ConditionName(cell.Condition, cell.Arm) }

func plain(text string) page.Cell { return page.Cell{Text: short(text)} }

// rowOf starts a row with its model and condition.
func rowOf(cell table.Cell, rest ...page.Cell) []page.Cell {
	return append([]page.Cell{{Text: cell.Model, Model: cell.Model}, {Text: short(conditionOf(cell)), Trials: trialsOf(table.Split{Cell: cell})}}, rest...)
}

func headOf(rest ...string) []string { return append([]string{"Model", "Condition"}, rest...) }

func trialsOf(s table.Split) *page.Trials {
	return &page.Trials{Model: s.Model, Condition: s.Condition, Arm: s.Arm, Tag: s.Tag}
}

// choosing selects the trials that began with a row's choice. A choice that is no call, in brackets, has no filter of its own.
func choosing(row table.Confusion) *page.Trials {
	trials := trialsOf(row.Split)
	if !strings.HasPrefix(row.Chosen, "(") {
		trials.FirstTool = row.Chosen
	}
	return trials
}

func (r report) labelled(model string) string { return short(model) + page.Origin(r.models, model) }

func outOf(part, whole int64) string { return page.Number(part) + " of " + page.Number(whole) }

// amountOf is a count of trials, or a probability.
func amountOf(p table.Proportion) string {
	if p.Measure == table.ByProbabilities {
		return page.Percent(p.Rate) + " by probabilities"
	}
	return outOf(p.NHits, p.NTrials)
}

// howOften is amountOf for a sentence.
func howOften(p table.Proportion) string {
	if p.Measure == table.ByProbabilities {
		return page.Percent(p.Rate) + " of decisions"
	}
	return outOf(p.NHits, p.NTrials) + " trials"
}

// occurred leaves out a probability that would be shown as 0.
func occurred(p table.Proportion) bool { return p.NHits > 0 || table.Value(p.Rate) >= 0.001 }

func expectedHits(p table.Proportion) float64 {
	if p.Measure == table.ByProbabilities {
		return *p.Rate * float64(p.NTrials)
	}
	return float64(p.NHits)
}

func rateCell(row *table.SelectionRate) page.Cell {
	if row == nil || row.Rate == nil {
		return plain(page.Dash)
	}
	basis := outOf(row.NHits, row.NTrials)
	if row.Measure == table.ByProbabilities {
		basis = "probabilities of " + page.Counted(row.NTrials, "trial")
	}
	return page.Cell{Text: page.Percent(row.Rate), Value: row.Rate, Note: page.Interval(row.Lower, row.Upper) + ", " + basis, Trials: trialsOf(row.Split)}
}

func deltaCell(delta, lower, upper *float64) page.Cell {
	if delta == nil {
		return plain(page.Dash)
	}
	return page.Cell{Text: page.Points(delta), Value: delta, Note: page.Points(lower) + " to " + page.Points(upper), Bad: *upper < 0}
}

// naming lists the first few of some things.
func naming(things []string) string {
	if len(things) > mostNamed {
		return strings.Join(things[:mostNamed], ", ") + " and " + page.Number(int64(len(things)-mostNamed)) + " more"
	}
	return strings.Join(things, ", ")
}

// tableOf is a table of its first rows and the place of the rest. With no row it is nothing, and it drops the columns that are all dashes.
func tableOf(view, caption string, head []string, rows [][]page.Cell) []page.Block {
	if len(rows) == 0 {
		return nil
	}
	t := page.Table{Caption: caption, Rows: make([][]page.Cell, min(len(rows), mostRows))}
	for column, name := range head {
		if slices.ContainsFunc(rows[:len(t.Rows)], func(row []page.Cell) bool { return row[column].Text != page.Dash }) {
			t.Head = append(t.Head, name)
			for i := range t.Rows {
				t.Rows[i] = append(t.Rows[i], rows[i][column])
			}
		}
	}
	if len(rows) > mostRows {
		return []page.Block{t, page.Text(fmt.Sprintf("These are %s rows. The %s view has them all.", outOf(mostRows, int64(len(rows))), view))}
	}
	return []page.Block{t}
}

// inSummary sends a table to the terminal too, if it is short.
func inSummary(blocks []page.Block) []page.Block {
	if len(blocks) == 1 {
		t := blocks[0].(page.Table)
		t.InSummary = len(t.Rows) <= mostSummaryRows
		blocks[0] = t
	}
	return blocks
}

// part puts a heading and an explanation before some blocks, if there are any.
func part(heading, explanation string, blocks ...[]page.Block) []page.Block {
	body := slices.Concat(blocks...)
	if len(body) == 0 {
		return nil
	}
	return append([]page.Block{page.Heading(heading), page.Text(explanation)}, body...)
}

func folded(summary string, blocks []page.Block) []page.Block {
	if len(blocks) == 0 {
		return nil
	}
	return []page.Block{page.Fold{Summary: summary, Blocks: blocks}}
}

// column is a metric under a heading.
type column struct{ head, metric string }

// ratesTable has a row for each of the cells that has one of the metrics.
func (r report) ratesTable(caption string, cells []table.Cell, columns ...column) []page.Block {
	head, rows := headOf(), [][]page.Cell{}
	for _, c := range columns {
		head = append(head, c.head)
	}
	for _, cell := range cells {
		row, empty := rowOf(cell), true
		for _, c := range columns {
			rate := r.rate(cell, c.metric)
			row, empty = append(row, rateCell(rate)), empty && rate == nil
		}
		if !empty {
			rows = append(rows, row)
		}
	}
	return tableOf(table.SelectionRates.Name, caption, head, rows)
}

// perModel makes one finding for each model, out of what say returns for its rows, which must stand together.
func perModel[Row any](rows []Row, modelOf func(Row) string, say func([]Row) string) (findings []page.Finding) {
	for len(rows) > 0 {
		model := modelOf(rows[0])
		end := slices.IndexFunc(rows, func(row Row) bool { return modelOf(row) != model })
		if end < 0 {
			end = len(rows)
		}
		if text := say(rows[:end]); text != "" {
			findings = append(findings, page.Finding{Model: model, Text: text})
		}
		rows = rows[end:]
	}
	return findings
}
