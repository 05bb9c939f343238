package report

import (
	"fmt"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// caveat is something that a reader must know to read the figures.
type caveat struct {
	Tag   string // a few words that go wherever the figures go; may be empty
	Text  string
	Grave bool
}

func caveatBlocks(caveats []caveat) (blocks []page.Block) {
	for _, c := range caveats {
		if c.Grave {
			blocks = append(blocks, page.Warning(c.Text))
		} else {
			blocks = append(blocks, page.Caveat(c.Text))
		}
	}
	return blocks
}

func tagsOf(caveats []caveat) (tags []page.Tag) {
	for _, c := range caveats {
		if c.Tag != "" {
			tags = append(tags, page.Tag{Text: c.Tag, Grave: c.Grave})
		}
	}
	return tags
}

func modelCaveats(m table.Model) (caveats []caveat) {
	if m.Baseline != "" {
		return []caveat{{Tag: "not a language model", Text: fmt.Sprintf(
			"This is the built-in %s baseline, not a language model. It makes one call a trial, so it never recovers.", excerpt(m.Baseline))}}
	}
	if m.Recorded {
		caveats = append(caveats, caveat{Tag: "recorded", Text: "Its replies were replayed from a recorded run. No server was asked."})
	}
	if m.Measure == table.ByProbabilities {
		caveats = append(caveats, caveat{Tag: "probabilities", Text: "Its first decisions were read as probabilities, and their rates are made from those. " +
			"Counts of trials, transcripts, arguments and later turns come from one decision a trial, so a rate need not equal the count beside it."})
	}
	if m.ToolsAs == string(config.ToolsInPrompt) {
		caveats = append(caveats, caveat{Tag: "tools_as: prompt", Text: "It ran with tools_as: prompt. The tools were listed in its system prompt " +
			"and its reply was held to a JSON schema, so these figures are not those of native tool calling."})
	}
	if m.ToolsAs == string(config.ToolsOverMCP) {
		caveats = append(caveats, caveat{Tag: "over MCP", Text: "Only its calls over MCP were seen, and not its tokens. Calls that came together are one turn. " +
			"If it sends a turn's calls one by one, its recovery is overstated."})
	}
	if m.NFailedAfterProbe > 0 {
		caveats = append(caveats, caveat{Tag: "failed after a probe", Grave: true, Text: fmt.Sprintf(
			"In %s it called a probe in an attempt that was left unfinished. No rate counts those attempts, "+
				"so its harmful flips and trap rates may be too low. Use a new run.", page.Counted(m.NFailedAfterProbe, "trial"))})
	}
	if len(m.Addresses) > 1 {
		caveats = append(caveats, caveat{Tag: "several addresses", Text: fmt.Sprintf(
			"Its trials went to %d addresses: %s. They are pooled, which is right only if all served the same model.", len(m.Addresses), excerpt(strings.Join(m.Addresses, ", ")))})
	}
	served := excerpt(strings.Join(m.ServedModels, ", "))
	switch {
	case len(m.ServedModels) > 1:
		caveats = append(caveats, caveat{Tag: "served model changed", Grave: true,
			Text: fmt.Sprintf("The server answered under %d model names, so these figures may mix models: %s.", len(m.ServedModels), served)})
	case len(m.ServedModels) == 1 && m.ServedModels[0] != m.Model:
		caveats = append(caveats, caveat{Text: "The server answered as " + served + "."})
	}
	return caveats
}

// Caveats are those of the whole run.
func (r run) Caveats() (caveats []caveat) {
	if total := r.Total; total.NInfra+total.NNotRun > 0 {
		caveats = append(caveats, caveat{Tag: "incomplete run", Grave: true, Text: fmt.Sprintf(
			"This run is incomplete: of %s, %s failed on a request and %s did not run. The figures may change. To resume it, repeat toolcanary run.",
			page.Counted(total.NPlanned, "planned trial"), page.Number(total.NInfra), page.Number(total.NNotRun))})
	}
	if r.Bundled && r.NCases > 0 {
		caveats = append(caveats, caveat{Tag: "bundled tasks, not the paper's own",
			Text: "The bundled tasks are written to the description in the canary paper (arXiv 2608.04719). " +
				"They are not the paper's own, so these figures cannot be compared with the paper's."})
	}
	if r.OneOrder && r.NCases > 0 {
		caveats = append(caveats, caveat{Text: "All cases share one order of the tools a seed (order: per-seed), so the intervals hold for those orders only."})
	}
	if r.AsListed && r.NCases > 0 {
		caveats = append(caveats, caveat{Text: "The real tools keep the order of their sources (order: as-listed), so the intervals hold for that order only, and for the places that the seeds gave any probes."})
	}
	var calls, madeUp, crashed int64
	for _, c := range r.cells() {
		if !c.Coverage.UnderTwins() { // those trials end before the model reads a result
			calls, madeUp = calls+c.Calls.N, madeUp+c.Calls.NMadeUp
		}
		for _, e := range c.Unusual {
			if e.Ended == event.EndedCrashed {
				crashed += e.N
			}
		}
	}
	if crashed > 0 {
		caveats = append(caveats, caveat{Grave: true, Text: fmt.Sprintf(
			"An agent crashed after a call in %s. Those calls count, and the trials have no answer.", page.Counted(crashed, "trial"))})
	}
	if madeUp > 0 {
		caveats = append(caveats, caveat{Text: fmt.Sprintf(
			"Tool results that were made up: %s of %s. What a model did after one may differ from what it would do after a real result.", page.Number(madeUp), page.Number(calls))})
	}
	return append(caveats, r.unknowns.caveats()...)
}

// Scope says in one line what the run covers.
func (r run) Scope() string {
	conditions := map[string]bool{} // each once, whatever its arms
	for _, c := range r.Conditions {
		conditions[c.Cells[0].Coverage.Condition] = true
	}
	cases := page.Counted(r.NCases, "case")
	if r.NCases == 0 && r.Total.NOK > 0 {
		cases = "no case"
	}
	return fmt.Sprintf("%s, %s, %s. Trials that count: %s of %s.", page.Counted(int64(len(r.Models)), "model"),
		page.Counted(int64(len(conditions)), "condition"), cases, page.Number(r.Total.NOK), page.Number(r.Total.NPlanned))
}
