package selection

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
)

// widestMatrix is the most rows, and the most columns, of a confusion matrix. A larger one is shown as a list.
const widestMatrix = 12

func (r report) firstDecisions() page.Section {
	s := page.Section{ID: "first-decisions", Title: "First decisions"}
	if len(r.cells) == 0 {
		return s
	}
	for _, cell := range r.leading() {
		s.Findings = append(s.Findings, page.Finding{Model: cell.Model, Text: r.headline(cell)})
	}
	s.Blocks = slices.Concat(
		[]page.Block{page.Text("A first decision is right when it is a call to a tool that the case allows first, or a question, a refusal or an answer where the case expects one. " +
			"Arguments are scored apart. Each rate is a mean over cases, with its 95% interval and its count of trials. " +
			"A variant runs only on the cases that it can be made for, so compare conditions by their paired change, not by these rows.")},
		r.ratesTable("", r.cells, column{"First-tool accuracy", accuracy}, column{"Forbidden calls", forbiddenRate}, column{"Valid arguments", argumentValidity},
			column{"Questions that were needed", clarificationPrecision}, column{"Needed questions asked", clarificationRecall}),
		r.warnings(),
		folded("Trials by category", r.categoryTable()),
		folded("By tag", r.tagTable()),
		part("Expected against chosen", "Trials by the first decision that the case expects and the one that was made.", r.confusionTables()),
		part("Router", "The router's recall is the share of trials whose slate held a right tool. The selector is judged on those alone.",
			r.ratesTable("", rowset.Where(r.cells, func(c table.Cell) bool { return r.rate(c, routerRecall) != nil }),
				column{"Router recall", routerRecall}, column{"Selector accuracy", selectorAccuracy}, column{"Accuracy on all cases", accuracy})),
		part("Related cases", "A case marked same_as must get the other case's first decision, and one marked differs_from must get another. A pair can hold with both wrong.",
			r.ratesTable("", r.cells, column{"Choice kept", sameAsHeld}, column{"Choice changed", differsFromHeld}), r.brokenRelations()))
	s.Findings = slices.Concat(s.Findings, r.routerFindings(), r.relationFindings())
	return s
}

func (r report) headline(cell table.Cell) string {
	right := r.rate(cell, accuracy)
	text := fmt.Sprintf("Under %s its first decision was right in %s trials: %s over %s (95%% interval %s).", conditionOf(cell), outOf(right.NHits, right.NTrials),
		page.Percent(right.Rate), page.Counted(right.NCases, "case"), page.Interval(right.Lower, right.Upper))
	if right.Measure == table.ByProbabilities {
		text = fmt.Sprintf("Under %s the probability of a right first decision was %s over %s (95%% interval %s).", conditionOf(cell),
			page.Percent(right.Rate), page.Counted(right.NCases, "case"), page.Interval(right.Lower, right.Upper))
	}
	if valid := r.rate(cell, argumentValidity); valid != nil && valid.NHits < valid.NTrials {
		text += fmt.Sprintf(" Its arguments were bad in %s calls to a right tool.", outOf(valid.NTrials-valid.NHits, valid.NTrials))
	}
	var forbidden []string
	for _, other := range r.cells {
		if row := r.rate(other, forbiddenRate); other.Model == cell.Model && row != nil && occurred(row.Proportion) {
			forbidden = append(forbidden, howOften(row.Proportion)+" under "+conditionOf(other))
		}
	}
	if forbidden != nil {
		text += " It began with a forbidden call in " + naming(forbidden) + "."
	}
	if lost := r.rate(cell, broken); lost.NHits > 0 {
		text += fmt.Sprintf(" Format failures and invalid requests, which count as wrong: %s.", page.Number(lost.NHits))
	}
	if right.NLeftOut > 0 {
		text += fmt.Sprintf(" Trials that are unfinished or cannot be judged, which are left out: %s.", page.Number(right.NLeftOut))
	}
	return text
}

func (r report) warnings() []page.Block {
	var rows [][]page.Cell
	for _, row := range r.rates {
		// This metric leaves out all that any other does, and has no row only where nothing is left.
		if row.Tag == "" && row.Warning != "" && (row.Metric == forbiddenRate || row.Metric == accuracy && r.rate(row.Cell, forbiddenRate) == nil) {
			rows = append(rows, rowOf(row.Cell, page.Cell{Text: row.Warning}))
		}
	}
	return tableOf(table.SelectionRates.Name, "Unfinished trials are left out. A format failure or an invalid request is wrong in accuracy, and left out of the rates that need a decision.",
		headOf("Warning"), rows)
}

func (r report) categoryTable() []page.Block {
	head, rows := headOf(), [][]page.Cell{}
	for _, category := range categories {
		head = append(head, string(category))
	}
	for _, cell := range r.cells {
		row := rowOf(cell)
		for _, category := range categories {
			rate := r.rate(cell, string(category))
			if rate == nil && r.rate(cell, accuracy).Measure == table.ByProbabilities { // it takes arguments to tell
				row = append(row, plain(page.Dash))
				continue
			}
			count := page.Count(table.Value(rate).NHits)
			count.Trials = trialsOf(table.Split{Cell: cell})
			count.Trials.Category = string(category)
			row = append(row, count)
		}
		rows = append(rows, append(row, page.Count(r.rate(cell, broken).NHits)))
	}
	return tableOf(table.SelectionRates.Name, "", append(head, "broken"), rows)
}

// tagTable puts the worst first, since a run may have more tags than there is room for.
func (r report) tagTable() []page.Block {
	leading := r.leading()
	tagged := rowset.Where(r.rates, func(row table.SelectionRate) bool {
		return row.Tag != "" && row.Metric == accuracy && row.Rate != nil && slices.Contains(leading, row.Cell)
	})
	slices.SortStableFunc(tagged, func(a, b table.SelectionRate) int { return cmp.Compare(*a.Rate, *b.Rate) })
	var rows [][]page.Cell
	for _, row := range tagged {
		rows = append(rows, rowOf(row.Cell, plain(row.Tag), rateCell(&row),
			rateCell(r.byMetric[metricKey{row.Split, forbiddenRate}]), rateCell(r.byMetric[metricKey{row.Split, argumentValidity}])))
	}
	return tableOf(table.SelectionRates.Name, "The least accurate first.", headOf("Tag", "First-tool accuracy", "Forbidden calls", "Valid arguments"), rows)
}

func (r report) confusionTables() (blocks []page.Block) {
	wrong := rowset.Where(r.confusions, func(row table.Confusion) bool { return row.Tag == "" && !row.Correct })
	slices.SortStableFunc(wrong, func(a, b table.Confusion) int {
		return cmp.Compare(expectedHits(b.Proportion), expectedHits(a.Proportion))
	})
	var rows [][]page.Cell
	for _, row := range wrong {
		rows = append(rows, rowOf(row.Cell, plain(row.Expected), plain(row.Chosen), page.Cell{Text: amountOf(row.Proportion), Trials: choosing(row)}))
	}
	leading := r.leading()
	for _, cell := range leading[:min(len(leading), widestMatrix)] {
		blocks = append(blocks, matrix(rowset.Where(r.confusions, func(row table.Confusion) bool { return row.Split == table.Split{Cell: cell} }))...)
	}
	return append(blocks, folded("The commonest wrong choices", tableOf(table.Confusions.Name, "", headOf("Expected", "Chosen", "Trials"), rows))...)
}

// matrix draws one cell's confusion, if it is small and has a wrong choice.
func matrix(rows []table.Confusion) []page.Block {
	var expected, chosen []string
	for _, row := range rows {
		expected, chosen = append(expected, row.Expected), append(chosen, row.Chosen)
	}
	expected, chosen = slices.Compact(expected), slices.Compact(slices.Sorted(slices.Values(chosen)))
	if max(len(expected), len(chosen)) > widestMatrix || !slices.ContainsFunc(rows, func(row table.Confusion) bool { return !row.Correct }) {
		return nil
	}
	t := page.Table{Head: []string{"Model", "Expected"}, Caption: "Under " + conditionOf(rows[0].Cell) + ". A column is what was chosen."}
	for _, name := range chosen {
		t.Head = append(t.Head, short(name))
	}
	for _, name := range expected {
		line := make([]page.Cell, len(t.Head))
		line[0], line[1] = rowOf(rows[0].Cell)[0], plain(name)
		t.Rows = append(t.Rows, line)
	}
	for _, row := range rows {
		at := &t.Rows[slices.Index(expected, row.Expected)][2+slices.Index(chosen, row.Chosen)]
		if at.Value != nil { // the wrong calls to this tool came first
			if at.Note = "and " + page.Number(row.NHits) + " right"; row.Measure == table.ByProbabilities {
				at.Note = "and " + page.Percent(row.Rate) + " right"
			}
			continue
		}
		if *at = page.Count(row.NHits); row.Measure == table.ByProbabilities {
			*at = page.Cell{Text: page.Percent(row.Rate), Value: row.Rate}
		}
		at.Heat, at.Bad, at.Trials = row.Rate, !row.Correct, choosing(row)
	}
	return []page.Block{t}
}

func (r report) routerFindings() []page.Finding {
	routed := rowset.Where(r.rates, func(row table.SelectionRate) bool { return row.Tag == "" && row.Metric == routerRecall })
	return perModel(routed, func(row table.SelectionRate) string { return row.Model }, func(rows []table.SelectionRate) string {
		recall := rows[0]
		text := fmt.Sprintf("Under %s the router offered a right tool in %s trials.", conditionOf(recall.Cell), outOf(recall.NHits, recall.NTrials))
		if selector := r.rate(recall.Cell, selectorAccuracy); selector != nil {
			text += fmt.Sprintf(" The first decision was right in %s of those.", page.Number(selector.NHits))
		}
		return text
	})
}

func (r report) brokenPairs() []table.MetamorphicPair {
	return rowset.Where(r.metamorphic, func(pair table.MetamorphicPair) bool { return pair.NHeld < pair.NPairs })
}

func (r report) brokenRelations() []page.Block {
	var rows [][]page.Cell
	for _, pair := range r.brokenPairs() {
		rows = append(rows, rowOf(pair.Cell, page.Cell{Text: short(pair.CaseID), Note: pair.Relation + " " + short(pair.OtherID)}, plain(outOf(pair.NPairs-pair.NHeld, pair.NPairs)),
			page.Cell{Text: short(pair.Chosen), Note: pair.TrialID, Trials: &page.Trials{TrialID: pair.TrialID}},
			page.Cell{Text: short(pair.OtherChosen), Note: pair.OtherTrialID, Trials: &page.Trials{TrialID: pair.OtherTrialID}}))
	}
	return tableOf(table.MetamorphicPairs.Name, "The relations that broke.", headOf("Case", "Broken pairs", "It chose", "The other chose"), rows)
}

func (r report) relationFindings() []page.Finding {
	return perModel(r.brokenPairs(), func(pair table.MetamorphicPair) string { return pair.Model }, func(pairs []table.MetamorphicPair) string {
		var names []string
		for _, pair := range pairs {
			names = append(names, short(pair.CaseID)+" "+pair.Relation+" "+short(pair.OtherID))
		}
		return "It broke a relation between cases: " + naming(slices.Compact(slices.Sorted(slices.Values(names)))) + "."
	})
}
