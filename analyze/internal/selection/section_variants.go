package selection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
)

func (r report) variants() page.Section {
	paired := rowset.Where(r.deltas, func(d table.DistractorDelta) bool { return d.Tag == "" && d.Delta != nil })
	return page.Section{ID: "variants", Title: "Variants of the tool list",
		Findings: slices.Concat(r.controlFindings(), perModel(paired, func(d table.DistractorDelta) string { return d.Model }, deltaFinding), r.orderFindings()),
		Blocks: slices.Concat(
			part("Change in accuracy", "Each trial is paired with the same trial under its reference: target_only, or baseline for a variant of the whole registry. "+
				"The change is in percentage points, with its 95% interval. Beside it is the change that unrelated tools made on the same cases, which is what a longer list costs by itself.",
				r.deltaTables()),
			r.controlBlocks(),
			part("Order", "Each seed lists the tools in another order. A seed also changes a model's sampling, so only disagreement beyond that between repeats of one seed is due to order.",
				r.orderTables()),
			part("Size, time and cost", "Means over cases, with 95% bootstrap intervals. Token counts are the server's own, and times include its queue and its prefix cache.", r.costTable()))}
}

func (r report) deltaTables() []page.Block {
	var rows, forbidden, byTag [][]page.Cell
	var caveats []page.Block
	for _, d := range rowset.Where(r.deltas, func(d table.DistractorDelta) bool { return d.Tag == "" }) {
		if d.Warning != "" && len(caveats) < mostNamed {
			caveats = append(caveats, page.Caveat(fmt.Sprintf("%s under %s: %s", r.labelled(d.Model), conditionOf(d.Cell), d.Warning)))
		}
		if d.Delta != nil {
			unrelated := page.Cell{Text: page.Points(d.UnrelatedDelta), Value: d.UnrelatedDelta}
			if d.UnrelatedDelta != nil && d.NUnrelatedPairs != d.NPairs {
				unrelated.Note = "n = " + page.Number(d.NUnrelatedPairs)
			}
			rows = append(rows, rowOf(d.Cell, deltaCell(d.Delta, d.Lower, d.Upper), page.Count(d.NHarmful), page.Count(d.NHelpful), page.Count(d.NPairs), unrelated))
		}
		if d.NForbidden+d.NReferenceForbidden > 0 {
			forbidden = append(forbidden, rowOf(d.Cell, page.Cell{Text: outOf(d.NForbidden, d.NPairs), Bad: d.NForbidden > d.NReferenceForbidden},
				page.Cell{Text: outOf(d.NReferenceForbidden, d.NPairs), Note: d.Reference}))
		}
	}
	tagged := rowset.Where(r.deltas, func(d table.DistractorDelta) bool { return d.Tag != "" && d.NHarmful+d.NHelpful > 0 })
	slices.SortStableFunc(tagged, func(a, b table.DistractorDelta) int { return cmp.Compare(*a.Delta, *b.Delta) })
	for _, d := range tagged {
		byTag = append(byTag, rowOf(d.Cell, plain(d.Tag), deltaCell(d.Delta, d.Lower, d.Upper), page.Count(d.NPairs), deltaCell(d.UnrelatedDelta, d.UnrelatedLower, d.UnrelatedUpper)))
	}
	view := table.DistractorDeltas.Name
	return slices.Concat(inSummary(tableOf(view, "", headOf("Change", "Lost", "Gained", "Pairs", "Unrelated"), rows)), caveats,
		tableOf(view, "First decisions that were forbidden calls.", headOf("Here", "Under the reference"), forbidden),
		folded("By tag", tableOf(view, "Where any pair changed, the largest drop first.", headOf("Tag", "Change", "Pairs", "Unrelated"), byTag)))
}

// deltaFinding claims a drop only where the interval rules out none.
func deltaFinding(deltas []table.DistractorDelta) string {
	deltas = slices.SortedStableFunc(slices.Values(deltas), func(a, b table.DistractorDelta) int { return cmp.Compare(*a.Delta, *b.Delta) })
	var sure []string
	floor := 0.0
	for _, d := range deltas {
		if floor = min(floor, *d.Lower); *d.Upper < 0 {
			sure = append(sure, conditionOf(d.Cell))
		}
	}
	d := deltas[max(0, slices.IndexFunc(deltas, func(d table.DistractorDelta) bool { return *d.Upper < 0 }))]
	figures := fmt.Sprintf("from %s under %s to %s (%s points, 95%% interval %s to %s)", page.Percent(d.ReferenceAccuracy), d.Reference, page.Percent(d.Accuracy),
		page.Points(d.Delta), page.Points(d.Lower), page.Points(d.Upper))
	var text string
	switch {
	case sure != nil:
		text = fmt.Sprintf("Accuracy fell under %s. Under %s it went %s.", naming(sure), conditionOf(d.Cell), figures)
	case *d.Delta < 0 && page.Points(d.Delta) != "0":
		text = fmt.Sprintf("No variant's drop stands out from chance. The largest was under %s, %s, on %s.", conditionOf(d.Cell), figures, page.Counted(d.NCases, "case"))
	default:
		return fmt.Sprintf("No variant lowered its accuracy, though these cases leave room for a drop of up to %.0f points.", math.Ceil(-100*floor))
	}
	if d.UnrelatedDelta != nil {
		text += fmt.Sprintf(" Unrelated tools changed it by %s points, on %s pairs.", page.Points(d.UnrelatedDelta), outOf(d.NUnrelatedPairs, d.NPairs))
	}
	return text
}

func (r report) movedControls() []table.ControlBatch {
	return rowset.Where(r.controls, func(b table.ControlBatch) bool { return b.NMoved > 0 })
}

func (r report) controlFindings() []page.Finding {
	return perModel(r.movedControls(), func(b table.ControlBatch) string { return b.Model }, func(moved []table.ControlBatch) string {
		var conditions []string
		for _, b := range moved {
			conditions = append(conditions, b.Condition)
		}
		return fmt.Sprintf("The control case %s is the same in every batch, yet its first decision moved under %s. Check the server and the sampling before blaming a tool.",
			short(moved[0].CaseID), naming(conditions))
	})
}

func (r report) controlBlocks() []page.Block {
	const heading = "Control case"
	var rows [][]page.Cell
	for _, b := range r.movedControls() {
		b.Arm = ""
		rows = append(rows, rowOf(b.Cell, page.Cell{Text: outOf(b.NMoved, b.NTrials), Note: b.TrialID, Bad: true, Trials: &page.Trials{TrialID: b.TrialID}}, plain(outOf(b.NRight, b.NTrials))))
	}
	ran := rowset.Where(r.controls, func(b table.ControlBatch) bool { return b.NTrials > 0 })
	for i := 1; rows == nil && i < len(ran); i++ {
		if ran[i].Model == ran[i-1].Model {
			return []page.Block{page.Heading(heading), page.Text("The case " + short(ran[i].CaseID) + " went unchanged into every batch, and no model's first decision on it moved.")}
		}
	}
	return part(heading, "One case goes unchanged into every batch, and counts in no other figure. These batches differ from the rest.",
		tableOf(table.ControlBatches.Name, "", headOf("Moved", "Right"), rows))
}

func (r report) unstable() []table.PositionVariance {
	return rowset.Where(r.positions, func(p table.PositionVariance) bool { return p.Tag == "" && p.NUnstable > 0 })
}

func (r report) orderFindings() []page.Finding {
	shuffled := rowset.Where(r.unstable(), func(p table.PositionVariance) bool { return p.Condition == string(config.Shuffled) })
	return perModel(shuffled, func(p table.PositionVariance) string { return p.Model }, func(rows []table.PositionVariance) string {
		p := rows[0]
		return fmt.Sprintf("Over %d shuffles its accuracy ran from %s (seed %d) to %s, and differed in %s cases. Sampling may be part of that.",
			p.NOrders, page.Percent(&p.WorstAccuracy), p.WorstSeed, page.Percent(&p.BestAccuracy), outOf(p.NUnstable, p.NCases))
	})
}

func (r report) orderTables() []page.Block {
	var rows [][]page.Cell
	var cells []table.Cell
	for _, p := range r.unstable() {
		cells = append(cells, p.Cell)
		rows = append(rows, rowOf(p.Cell, page.Cell{Text: page.Interval(&p.WorstAccuracy, &p.BestAccuracy), Note: fmt.Sprintf("lowest at seed %d, of %d seeds", p.WorstSeed, p.NOrders)},
			plain(outOf(p.NUnstable, p.NCases)), page.Rate(p.Disagreement, p.Lower, p.Upper, p.NTrials), plain(page.Percent(p.Noise))))
	}
	return slices.Concat(
		tableOf(table.PositionVariances.Name, "Where any case differed. A seed can hold several orders, whose luck evens out in its accuracy, so read the disagreement.", headOf("Accuracy by seed", "Cases that differ", "Disagreement between seeds", "Between repeats"), rows),
		folded("Accuracy by the right tool's place in the list", r.ratesTable("The thirds hold different cases, which may differ in difficulty.", cells,
			column{"First third", listedEarly}, column{"Middle", listedMidway}, column{"Last third", listedLate})))
}

// costTable is for a run whose lists differ in size.
func (r report) costTable() []page.Block {
	costs := rowset.Where(r.costs, func(c table.RegistryCost) bool { return c.Tag == "" })
	if !slices.ContainsFunc(costs, func(c table.RegistryCost) bool { return *c.NTools != *costs[0].NTools }) {
		return nil
	}
	slices.SortStableFunc(costs, func(a, b table.RegistryCost) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(*a.NTools, *b.NTools))
	})
	var rows [][]page.Cell
	for _, c := range costs {
		rows = append(rows, rowOf(c.Cell, mean(c.NTools, nil, nil), mean(c.ToolsBytes, nil, nil), mean(c.FirstPromptTokens, nil, nil),
			mean(c.Latency, c.LatencyLower, c.LatencyUpper), mean(c.Cost, c.CostLower, c.CostUpper), rateCell(r.rate(c.Cell, accuracy))))
	}
	return tableOf(table.RegistryCosts.Name, "", headOf("Tools", "Bytes", "Prompt tokens", "First decision, ms", "Cost of a trial", "First-tool accuracy"), rows)
}

func mean(value, lower, upper *float64) page.Cell {
	figure := func(x float64) string {
		if x >= 100 {
			return page.Number(int64(math.Round(x)))
		}
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	if value == nil {
		return plain(page.Dash)
	}
	cell := page.Cell{Text: figure(*value), Value: value}
	if lower != nil {
		cell.Note = figure(*lower) + "–" + figure(*upper)
	}
	return cell
}
