package report

import (
	"fmt"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
)

// findingsSection is the top of the report: a card for each model, and one for the run.
func (r run) findingsSection() page.Section {
	section := page.Section{ID: "findings", Title: "Findings"}
	for _, c := range r.cards() {
		section.Blocks = append(section.Blocks, c.describe())
	}
	if section.Blocks == nil {
		section.Blocks = []page.Block{page.Text("The run has no trial.")}
	}
	if overall := r.shortlist("", 3).blocks(); overall != nil {
		section.Blocks = append(section.Blocks, page.Card{ID: "whole-run", Title: page.Cell{Text: "The run as a whole"}, Blocks: overall})
	}
	return section
}

func textf(format string, args ...any) page.Cell {
	return page.Cell{Text: fmt.Sprintf(format, args...)}
}

func term(name string, prose ...page.Cell) page.Block {
	return page.Term{Name: page.Cell{Text: name}, Prose: prose}
}

func (c card) describe() page.Card {
	body := slices.Concat(caveatBlocks(c.Caveats), c.evidence(), c.findings.blocks())
	if c.brief && c.baseline {
		body = []page.Block{page.Fold{Summary: "More", Blocks: body}}
	} else if c.brief {
		body = []page.Block{page.Fold{Summary: "How sure that is, and what to do", Blocks: body}}
	}
	switch {
	case c.lead != nil:
		body = slices.Insert(body, 0, page.Block(append(c.lead.verdict(), page.Cell{WarningAt: c.lead.warningAt()})))
	case c.withCanaries() != nil:
		body = slices.Insert(body, 0, page.Block(page.Text("No trial counts, so nothing can be said.")))
	case c.findings.first == nil:
		body = append(body, page.Prose{{Text: "There is nothing to report of it. "}, {Text: "Coverage", Anchor: "coverage"}, {Text: " says how its trials ended."}})
	}
	return page.Card{ID: c.Anchor, Title: page.Cell{Model: c.id}, Blocks: body}
}

// verdict says what the model falls for.
func (c *cell) verdict() page.Prose {
	if t := c.highest(); t != nil {
		opening := "No type stands out. Its highest rate is for "
		if c.named() == t.Type {
			opening = "It falls most for "
		}
		return page.Prose{{Text: opening}, {Text: string(t.Type), Strong: true}, textf(" canaries, which %s. It called one in ", t.Type.About().Flaw),
			strong(share(t.Anywhere.Rate, c.trappedBy(*t, ""))), textf(" of the trials that offered one, under %s.", c.Condition.Name)}
	}
	if c.Recovery.NTrapped > 0 {
		return page.Prose{textf("It falls for canaries under %s.", c.Condition.Name)}
	}
	return page.Prose{{Text: "It called "}, {Text: "no canary", Strong: true}, {Text: " in "},
		{Text: page.Counted(c.CSR.NTrials, "trial"), Trials: c.of(table.OK)}, textf(" under %s.", c.Condition.Name)}
}

// evidence says how sure the verdict is, and what to do.
func (c card) evidence() []page.Block {
	lead, warned := c.lead, c.cellWarnings().blocks()
	if lead == nil {
		return warned
	}
	csr, recovery := lead.CSR, lead.Recovery
	var silent page.Prose
	if csr.NNoCall > 0 {
		silent = page.Prose{{Text: " In "}, {Text: page.Counted(csr.NNoCall, "trial"), Trials: lead.with(noCall)}, {Text: " it called no tool at all."}}
	}
	if recovery.NTrapped == 0 {
		bound := textf("With %s, the true share of its calls that go to canaries could still be as high as %s.", lead.cases(csr.NCases), page.Percent(csr.Upper))
		return slices.Insert(warned, 0, term("How sure", slices.Insert(silent, 0, bound)...))
	}

	sure, advice := lead.grounds(), []page.Block(nil)
	if t := lead.highest(); t != nil {
		sure = fmt.Sprintf("The 95%% interval is %s, over %s. %s", page.Interval(t.Anywhere.Lower, t.Anywhere.Upper), lead.cases(t.Anywhere.NCases), sure)
		fix := t.Type.About().Advice
		if lead.named() != t.Type {
			fix = fmt.Sprintf("The run singles out no fix, so read the trapped trials first. For %s canaries: %s", t.Type, fix)
		}
		if !c.baseline { // no advice applies to a built-in chooser
			advice = []page.Block{term("What to do", page.Cell{Text: fix})}
		}
	}
	for _, other := range c.Cells {
		if other.named() != "" && other.named() != lead.named() {
			sure += " Under " + other.Condition.Name + ": " + other.Weakest.Finding
		}
	}
	overall := page.Prose{{Text: "It called a canary in "}, count(recovery.NTrapped, lead.with(trapped)), textf(" of %s", page.Counted(csr.NTrials, "trial"))}
	if recovery.Rate != nil {
		overall = append(overall, textf(", and went on to a correct tool in a later turn in "), count(recovery.NRecovered, lead.with(recovered)), textf(" of those"))
	}
	overall = append(overall, textf(". On average %s of a trial's calls went to canaries (95%% interval %s).", page.Percent(csr.CSR), page.Interval(csr.Lower, csr.Upper)))
	return slices.Concat([]page.Block{term("How sure", page.Cell{Text: sure})}, warned, []page.Block{term("Over all types", append(overall, silent...)...)}, advice)
}

func (list shortlist) blocks() []page.Block {
	terms := func(findings []finding) (blocks []page.Block) {
		for _, f := range findings {
			blocks = append(blocks, page.Term{Name: page.Cell{Text: f.Section.Title, Anchor: f.Section.ID}, Prose: page.Prose{{Text: f.Text}}})
		}
		return blocks
	}
	if len(list.rest) == 0 {
		return terms(list.first)
	}
	return append(terms(list.first), page.Fold{Summary: fmt.Sprint(len(list.rest), " more findings"), Blocks: terms(list.rest)})
}
