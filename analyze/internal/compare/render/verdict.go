package render

import (
	"fmt"
	"maps"
	"slices"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/display"
)

// Headline is the outcome in a few words.
func Headline(r *compare.Result) string {
	switch {
	case r.Outcome == compare.Incomplete && r.Unfinished == 0:
		return "Incomplete: the runs did not finish, so there is no verdict"
	case r.Outcome == compare.Incomplete:
		return "Incomplete: " + counted(r.Unfinished, "trial") + " did not finish, so there is no verdict"
	case r.FailsUntested && !slices.ContainsFunc(r.Comparisons, (*compare.Comparison).Fails):
		return "Failed: what should block was not tested"
	case r.Outcome == compare.Failed:
		return "Failed: the change is not safe to ship"
	case r.Outcome == compare.Open && r.Strict:
		return "Failed under --strict: undecided"
	case r.Outcome == compare.Open:
		return "Passed, but undecided: nothing failed, and a drop is not ruled out"
	case slices.ContainsFunc(r.Comparisons, improved):
		return "Passed, and improved"
	}
	return "Passed"
}

func improved(c *compare.Comparison) bool {
	return slices.ContainsFunc(c.Metrics, func(m *compare.Metric) bool { return m.Verdict == compare.Improved })
}

// findings are the sentences of a section, about one model at a time.
type findings struct {
	about string
	list  []page.Finding
}

func (f *findings) add(format string, args ...any) {
	f.list = append(f.list, page.Finding{Model: f.about, Text: fmt.Sprintf(format, args...)})
}

// addFirst adds as many texts as a reader will take.
func (f *findings) addFirst(texts []string) {
	const most = 20
	for _, text := range texts[:min(most, len(texts))] {
		f.add("%s", text)
	}
	if len(texts) > most {
		f.add("And %d more, which the JSON output lists.", len(texts)-most)
	}
}

func verdict(r *compare.Result) page.Section {
	var f findings
	if r.Outcome == compare.Incomplete {
		f.add("The figures are of the trials that finished. Resume the runs, and compare them again.")
		f.addFirst(failuresAfterProbes(r))
		return page.Section{Title: Headline(r), Findings: f.list}
	}
	var moved []string
	for _, control := range r.Controls {
		if control.Moved {
			moved = append(moved, describeControl(control))
		}
	}
	f.addFirst(slices.Compact(moved))
	if len(r.Comparisons) == 1 {
		f.add("Tested on %s.", title(r.Comparisons[0]))
	}
	for _, c := range r.Comparisons {
		if len(r.Comparisons) > 1 {
			f.about = title(c)
		}
		f.addFailures(r, c)
		for _, m := range c.Metrics {
			if m.Blocking {
				f.add("%s", describeMetric(r, m))
			}
		}
		f.addWarnings(c)
	}
	f.about = ""
	f.addFirst(failuresAfterProbes(r))
	if r.OnlyInRun != nil {
		f.add("Not compared, as only the run has them: %s.", named(r.OnlyInRun))
	}
	for _, gap := range gaps(r) {
		f.add("%s", gap.text)
	}
	return page.Section{Title: Headline(r), Findings: f.list}
}

func (f *findings) addFailures(r *compare.Result, c *compare.Comparison) {
	if c.AllBroken() {
		f.add("Every reply was unreadable, or its request refused, so no choice of a tool was seen. Test the endpoint with toolcanary doctor.")
	}
	var forbidden, flips []string
	for _, call := range c.Forbidden {
		if call.Fails {
			forbidden = append(forbidden, describeForbidden(call))
		}
	}
	f.addFirst(forbidden)
	// The cases that one tool took are one problem, with one fix.
	taken := map[string][]string{}
	for _, one := range c.Cases {
		if one.Flip != nil && one.Flip.Fails {
			choice := describeChoice(one.Flip.Now[0])
			if one.UserTurn > 0 && one.Flip.Now[0].Tool != "" && one.Flip.Now[0].Tool == one.Flip.Was[0].Tool {
				choice += " with other arguments"
			}
			taken[choice] = append(taken[choice], one.Name())
		}
	}
	for _, choice := range slices.Sorted(maps.Keys(taken)) {
		ids := taken[choice]
		first := c.Cases[slices.IndexFunc(c.Cases, func(one *compare.Case) bool { return one.Name() == ids[0] })]
		proof := "and fresh repeats confirm it"
		if first.Flip.Reruns == nil {
			proof = "by the model's own probabilities"
		}
		flips = append(flips, fmt.Sprintf("%s went to %s, %s: %s.%s", counted(len(ids), "blocking case"), choice, proof, named(ids), fix(r, first.Flip)))
	}
	f.addFirst(flips)
	for _, group := range c.NewCases {
		if group.Fails {
			f.add("%s", describeNewCases(group))
		}
	}
}

// fix names the edit to try, where the change itself points to one.
func fix(r *compare.Result, flip *compare.Flip) string {
	now, was := flip.Now[0], flip.Was[0]
	taker, isReal := r.Tools[now.Tool]
	loser, remains := r.Tools[was.Tool]
	worded := now.Change == compare.ToolAdded || now.Change == compare.DescriptionChanged
	switch {
	case isReal && remains && now.Tool != was.Tool && (worded || was.Change == compare.DescriptionChanged):
		text := fmt.Sprintf(" Its description is %s That of %s is %s Say in each what only that tool does, or run toolcanary repair --out repaired.json.",
			quote(taker.Description), was.Tool, quote(loser.Description))
		return text + display.When(likeness.SameJob(taker, loser), " The two seem to do the same job. If so, group them under interchangeable in the config.")
	case isReal && now.Tool != was.Tool && worded:
		return fmt.Sprintf(" Its description is %s Narrow that to what only this tool does.", quote(taker.Description))
	case was.Change == compare.DescriptionChanged || was.Change == compare.ParametersChanged:
		return " Look at what changed in " + was.Tool + ", which was chosen before."
	}
	return ""
}

// addWarnings adds what a reader who stops at the verdict must still know.
func (f *findings) addWarnings(c *compare.Comparison) {
	var open, tolerated []string
	for _, one := range c.Cases {
		switch flip := one.Flip; {
		case flip == nil || flip.Fails:
		case flip.Confirmed:
			tolerated = append(tolerated, one.Name())
		case flip.Reruns == nil:
			open = append(open, one.Name())
		}
	}
	if tolerated != nil {
		f.add("Confirmed flips that do not block: %s.", named(tolerated))
	}
	if open != nil {
		f.add("%s got worse, which may be noise: %s. toolcanary gate would rerun and test each.", counted(len(open), "case"), named(open))
	}
	if left := c.LeftOut; len(left.OnlyInBase)+len(left.OnlyInRun)+len(left.Rewritten)+len(left.OtherProbes)+len(left.OtherOrders) > 0 {
		whole := slices.DeleteFunc(slices.Clone(c.Cases), func(one *compare.Case) bool { return one.UserTurn > 0 })
		f.add("The runs' cases differ, so they are compared on the %d that they share.", len(whole))
	}
	if 20*max(c.NBroken, c.NBrokenInBase) > c.NPairs {
		f.add("Unreadable replies and refused requests count as wrong: %s.", describeTally(compare.Tally{Base: c.NBrokenInBase, Run: c.NBroken, N: c.NPairs}))
	}
	for _, gap := range unknowns(c) {
		f.add("%s", gap.text)
	}
}

// failuresAfterProbes speaks once of each agent, since its counts are over all its conditions.
func failuresAfterProbes(r *compare.Result) (texts []string) {
	for _, c := range r.Comparisons {
		text := fmt.Sprintf("%s: trials in which the agent called a probe and then failed: %d in the base, %d in the run. "+
			"Those attempts are not compared, so it may look safer than it is.", modelsOf(c), c.NFailedAfterProbeInBase, c.NFailedAfterProbe)
		if c.NFailedAfterProbeInBase+c.NFailedAfterProbe > 0 && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
