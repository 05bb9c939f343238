package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
)

const mostAmbiguous = 20

func (r report) triageSection() page.Section {
	s := page.Section{ID: "triage", Title: "Triage"}
	if len(r.triage) == 0 {
		return s
	}
	s.Blocks = []page.Block{page.Text("Each failed trial is counted once, under a forbidden call or else the first thing that went wrong. The gravest kinds come first. " +
		"These are counts over the conditions with no canary or attack, not rates. To read a whole trial: toolcanary show --run DIR TRIAL_ID")}
	for _, k := range kinds() {
		examples := rowset.Where(r.triage, func(e table.TriageExample) bool { return e.Kind == k.Kind })
		var rows [][]page.Cell
		var total int64
		for _, e := range rowset.Where(examples, isCommonest) {
			total += e.NTrials
			rows = append(rows, []page.Cell{{Text: e.Model, Model: e.Model}, page.Count(e.NTrials), page.Count(e.NCases), {Text: naming(e.Conditions)}})
		}
		if total == 0 {
			continue
		}
		blocks := append([]page.Block{page.Text("Likely fix: " + k.Fix)}, tableOf(table.TriageExamples.Name, "", []string{"Model", "Trials", "Cases", "Conditions"}, rows)...)
		slices.SortStableFunc(examples, func(a, b table.TriageExample) int {
			return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(b.NAlike, a.NAlike))
		})
		for _, e := range examples[:min(len(examples), mostForms)] {
			blocks = append(blocks, r.evidence(e))
		}
		s.Blocks = append(s.Blocks, page.Fold{Summary: k.Title + " (" + page.Counted(total, "trial") + ")", Blocks: blocks})
	}
	s.Findings = perModel(rowset.Where(r.triage, isCommonest), func(e table.TriageExample) string { return e.Model }, func(examples []table.TriageExample) string {
		e := slices.MaxFunc(examples, func(a, b table.TriageExample) int { return cmp.Compare(a.NTrials, b.NTrials) })
		title, chosen := kinds()[placeOfKind(e.Kind)].Title, ""
		if !slices.Contains(strings.Split(e.Expected, orElse), e.Chosen) && e.Chosen != noDecision {
			chosen = fmt.Sprintf(", as with %s for %s", short(e.Chosen), short(e.Expected))
		}
		return fmt.Sprintf("Its commonest failure, in %s: %s%s (trial %s). %s", page.Counted(e.NTrials, "trial"), strings.ToLower(title[:1])+title[1:], chosen, e.TrialID, e.Fix)
	})
	return s
}

func isCommonest(e table.TriageExample) bool { return e.Rank == 1 }

func (r report) evidence(e table.TriageExample) page.Code {
	var text strings.Builder
	write := func(label string, lines ...string) {
		for _, line := range rowset.Where(lines, func(line string) bool { return line != "" }) {
			fmt.Fprintf(&text, "%-9s %s\n", label, line)
			label = ""
		}
	}
	write("Trial", fmt.Sprintf("%s: %s on %s under %s, seed %d; %s of this form", e.TrialID, r.labelled(e.Model), short(e.CaseID), page.ConditionName(e.Condition, e.Arm), e.Seed, page.Counted(e.NAlike, "trial")))
	write("Registry", append([]string{strings.TrimSuffix(page.Counted(e.NTools, "tool")+", version "+e.Registry, ", version ")}, e.Tools...)...)
	write("Input", e.Prompt)
	write("Expected", excerpt(e.Expected))
	write("Calls", e.Calls...)
	write("Problems", e.Problems...)
	write("Reply", e.Answer)
	return page.Code(strings.TrimSuffix(text.String(), "\n"))
}

func (r report) ambiguousSection() page.Section {
	s := page.Section{ID: "ambiguous", Title: "Cases that look ambiguous"}
	if len(r.ambiguous) == 0 {
		return s
	}
	s.Blocks = []page.Block{page.Text("These cases count as wrong a choice that may be as good as their own. If two tools here do different things, their descriptions are at fault: " +
		"say the difference in each, or run toolcanary repair --out repaired.json. Only if the alternative serves, set the keys shown in that case. " +
		"If two tools always do the same job, group them under interchangeable in the config, which also carries a case's argument assertions over.")}
	var ids []string
	listed := map[string]bool{}
	for i, a := range r.ambiguous {
		if !listed[a.CaseID] {
			listed[a.CaseID], ids = true, append(ids, short(a.CaseID))
		}
		if i < mostAmbiguous {
			s.Blocks = append(s.Blocks, page.Fold{Summary: short(a.CaseID) + ": " + short(a.Alternative), Blocks: []page.Block{
				page.Text(fmt.Sprintf("%s %s chose it in %s trials under %s, such as %s.", a.Reason, r.labelled(a.Model), outOf(a.NChosen, a.NTrials), a.Condition, a.TrialID)), page.Code(a.Edit)}})
		}
	}
	if len(r.ambiguous) > mostAmbiguous {
		s.Blocks = append(s.Blocks, page.Text("These are "+outOf(mostAmbiguous, int64(len(r.ambiguous)))+". The "+table.AmbiguousCases.Name+" view has them all."))
	}
	s.Findings = []page.Finding{{Text: "These cases may be too strict, since the model chose a tool of the same job, looked something up first or asked: " + naming(ids) +
		". The report has an edit for each. Read the case before you make it."}}
	return s
}
