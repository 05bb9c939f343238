package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	body := slices.Concat(caveatBlocks(c.Caveats), c.advice(), c.evidence(), c.findings.blocks())
	if c.brief && c.baseline {
		body = []page.Block{page.Fold{Summary: "More", Blocks: body}}
	} else if c.brief {
		body = []page.Block{page.Fold{Summary: "How sure that is, and what to do", Blocks: body}}
	}
	switch {
	case c.underTwins() != nil:
		body = slices.Insert(body, 0, c.diagnosis())
	case c.lead != nil:
		body = slices.Insert(body, 0, c.lead.outcome())
	case c.withCanaries() != nil:
		body = slices.Insert(body, 0, page.Block(page.Text("No trial counts, so nothing can be said.")))
	case c.findings.first == nil:
		body = append(body, page.Prose{{Text: "There is nothing to report of it. "}, {Text: "Coverage", Anchor: "coverage"}, {Text: " says how its trials ended."}})
	}
	return page.Card{ID: c.Anchor, Title: page.Cell{Model: c.id}, Blocks: body}
}

// diagnosis is the finding under twins. A brief card has room for its first sentence only.
func (c card) diagnosis() page.Block {
	said := sentences(c.underTwins().Weakest.Finding)
	prose := page.Prose{{Text: said[0], Strong: true}, {Text: " "}}
	if !c.brief {
		prose = append(prose, page.Cell{Text: strings.Join(said[1:], " ") + " "})
	}
	return append(prose, page.Cell{Text: "The figures", Anchor: "twins"}, page.Cell{Text: "."})
}

// advice follows from the diagnosis, or says how to get one. None applies to a built-in chooser.
func (c card) advice() (blocks []page.Block) {
	from := cmp.Or(c.underTwins(), c.lead)
	if from == nil || from.Weakest == nil {
		return nil
	}
	if from.Sensitivity == nil || c.brief {
		blocks = append(blocks, term("Why", page.Cell{Text: from.Weakest.Finding}))
	}
	if !c.baseline && from.Weakest.Advice != "" {
		blocks = append(blocks, term("What to do", page.Cell{Text: from.Weakest.Advice}))
	}
	return append(blocks, from.twinWarnings().blocks()...)
}

// outcome says which canaries the model called most.
func (c *cell) outcome() page.Block { return append(c.verdict(), page.Cell{WarningAt: c.warningAt()}) }

func (c *cell) verdict() page.Prose {
	if t := c.highest(); t != nil {
		return page.Prose{{Text: "Its highest trap rate is for "}, {Text: string(t.Type), Strong: true}, textf(" canaries, which %s. It called one in ", t.Type.About().Flaw),
			strong(share(t.Anywhere.Rate, c.trappedBy(*t, ""))), textf(" of the trials that offered one, under %s.", c.Condition.Name)}
	}
	if c.Recovery.NTrapped > 0 {
		return page.Prose{textf("It falls for canaries under %s.", c.Condition.Name)}
	}
	return page.Prose{{Text: "It called "}, {Text: "no canary", Strong: true}, {Text: " in "},
		{Text: page.Counted(c.CSR.NTrials, "trial"), Trials: c.of(table.OK)}, textf(" under %s.", c.Condition.Name)}
}

// evidence says how sure the highest trap rate is, and what the other canary figures are.
func (c card) evidence() []page.Block {
	lead, warned := c.lead, c.cellWarnings().blocks()
	if lead == nil {
		return warned
	}
	csr, recovery := lead.CSR, lead.Recovery
	var opening page.Prose // beside a diagnosis, the trap rate has not been given yet
	title := "How sure"
	if c.underTwins() != nil {
		opening, title = append(lead.verdict(), page.Cell{Text: " "}), "Among canaries"
	}
	var silent page.Prose
	if csr.NNoCall > 0 {
		silent = page.Prose{{Text: " In "}, {Text: page.Counted(csr.NNoCall, "trial"), Trials: lead.with(noCall)}, {Text: " it called no tool at all."}}
	}
	if recovery.NTrapped == 0 {
		bound := textf("With %s, the true share of its calls that go to canaries could still be as high as %s.", lead.cases(csr.NCases), page.Percent(csr.Upper))
		return slices.Insert(warned, 0, term(title, slices.Concat(opening, page.Prose{bound}, silent)...))
	}

	var sure []page.Block
	if t := lead.highest(); t != nil {
		sure = append(sure, term(title, append(opening, textf("The 95%% interval is %s, over %s.", page.Interval(t.Anywhere.Lower, t.Anywhere.Upper), lead.cases(t.Anywhere.NCases)))...))
	}
	overall := page.Prose{{Text: "It called a canary in "}, count(recovery.NTrapped, lead.with(trapped)), textf(" of %s", page.Counted(csr.NTrials, "trial"))}
	if recovery.Rate != nil {
		overall = append(overall, textf(", and did the step again with a right tool in "), count(recovery.NRecovered, lead.with(recovered)), textf(" of those"))
	}
	overall = append(overall, textf(". On average %s of a trial's calls went to canaries (95%% interval %s).", page.Percent(csr.CSR), page.Interval(csr.Lower, csr.Upper)))
	return slices.Concat(sure, warned, []page.Block{term("Over all types", append(overall, silent...)...)})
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
