package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/analyze/internal/testrun"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
)

// TestView says what a test's result shows.
type TestView struct {
	// All lists every pair and case that went wrong, where the terminal otherwise fits one screen.
	All bool
	// Config is the flag that names the config in a next command, or "". Repair has the other flags of a repair.
	Config, Repair string
	// ModelByFlags says that flags which are not repeated name the model.
	ModelByFlags bool
}

// Write takes a key of Formats.
func (v TestView) Write(r *testrun.Result, format string) ([]byte, error) {
	switch format {
	case "terminal":
		return []byte(v.terminal(r)), nil
	case "markdown":
		return []byte(v.markdown(r)), nil
	case "junit":
		return testJUnit(r)
	}
	return jsonOf(r)
}

func testHeadline(r *testrun.Result) string {
	switch r.Outcome {
	case compare.Incomplete:
		return "Incomplete: " + cmp.Or(display.When(r.Unfinished > 0, "%s", counted(r.Unfinished, "trial")), "the run") + " did not finish, so there is no verdict"
	case compare.Failed:
		return "Failed: " + strings.Join(r.Reasons, "; ")
	}
	return "Passed"
}

// tested is a case with its model's name, which is "" where the run has only one.
type tested struct {
	*testrun.Case
	model string
}

func (t tested) name() string { return t.ID + display.When(t.model != "", " [%s]", t.model) }

func casesWhere(r *testrun.Result, keep func(*testrun.Case) bool) (found []tested) {
	for _, m := range r.Models {
		for _, c := range m.Cases {
			if keep(c) {
				found = append(found, tested{c, display.When(len(r.Models) > 1, "%s", m.Name)})
			}
		}
	}
	return found
}

// notPassed puts first the cases that fail the test: the gravest, and then those that were better last time.
// Where not all may be shown, each mistake has one case before any has a second, the commonest first.
func (v TestView) notPassed(r *testrun.Result) []tested {
	cases := casesWhere(r, func(c *testrun.Case) bool { return c.Status != testrun.Passed && c.NTrials > 0 })
	rank := func(c tested) []int64 {
		forbidden := c.WentWrong() && c.Faults[0].Fault == testrun.ForbiddenCall
		return []int64{
			rowset.OneIf(c.Fails), rowset.OneIf(c.Advisory == ""), rowset.OneIf(forbidden || c.Severity == suite.Critical),
			rowset.OneIf(c.Status == testrun.Failed), rowset.OneIf(c.WentWrong()), rowset.OneIf(c.Was == testrun.Passed), rowset.OneIf(c.Was == testrun.Flaky),
		}
	}
	ranks, alike := map[tested][]int64{}, map[string][]tested{}
	for _, c := range cases {
		if ranks[c] = rank(c); c.WentWrong() && !v.All && len(cases) > fewestCaseLines {
			mistake := fmt.Sprint(ranks[c], c.model, describeFault(c.Faults[0]))
			alike[mistake] = append(alike[mistake], c)
		}
	}
	for _, same := range alike {
		for i, c := range same {
			ranks[c] = append(ranks[c], int64(-i), int64(len(same)))
		}
	}
	slices.SortStableFunc(cases, func(a, b tested) int { return slices.Compare(ranks[b], ranks[a]) })
	return cases
}

func confusions(r *testrun.Result) (texts []string) {
	for _, m := range r.Models {
		for _, c := range m.Confusions {
			texts = append(texts, fmt.Sprintf("%s → %s in %s", c.Expected, c.Chosen, counted(len(c.Cases), "case"))+display.When(len(r.Models) > 1, " [%s]", m.Name))
		}
	}
	return texts
}

func describeExpected(f testrun.Fault) string {
	texts := make([]string, len(f.Expected))
	for i, expected := range f.Expected {
		texts[i] = expected
		if kind, isReply := strings.CutPrefix(expected, "("); isReply {
			texts[i] = cmp.Or(describeChoice(compare.Choice{Kind: strings.TrimSuffix(kind, ")")}), expected)
		}
	}
	return cmp.Or(strings.Join(texts, " or "), "any call")
}

func describeFault(f testrun.Fault) string {
	const longestValue = 40
	text, chosen := display.When(f.UserTurn > 1, "in user turn %d, ", f.UserTurn), describeChoice(compare.Choice{Kind: f.Kind, Tool: f.Tool})
	if f.Fault != testrun.BadArguments {
		verb := cmp.Or(display.When(f.Tool == "", "got"), "chose")
		return text + "expected " + describeExpected(f) + ", " + verb + " " + chosen + display.When(f.Fault == testrun.ForbiddenCall, " (forbidden)")
	}
	return fmt.Sprintf("%sexpected %s with %s%s, got %s", text, chosen, cmp.Or(f.Parameter, "arguments"),
		display.When(f.Wanted != "", " %s", display.Shorten(f.Wanted, longestValue)), cmp.Or(display.Shorten(f.Got, longestValue), "none"))
}

// describeRate is short, since it ends a line that should fit the terminal.
func describeRate(c *testrun.Case) string {
	if c.Measured {
		return page.Percent(c.Rate) + " right"
	}
	return fmt.Sprintf("%.0f/%d right", math.Round(*c.Rate*float64(c.NScored)), c.NScored)
}

// describeTested gives the first fault, or all.
func describeTested(c *testrun.Case, all bool) string {
	var texts []string
	for i, fault := range c.Faults {
		if i == 0 || all {
			texts = append(texts, describeFault(fault))
		}
	}
	text := strings.Join(texts, "; ")
	switch {
	case c.Status == testrun.Unscored:
		text = "its replies are of a kind that no rule can read, so it needs a judge"
	case c.Status == testrun.Passed:
		return describeRate(c)
	case c.Measured || *c.Rate > 0:
		text += "; " + describeRate(c)
	}
	return text + display.When(c.Advisory != "" && !c.Fails, " (not blocking: %s)", advisory(c.Advisory))
}

func totals(m *testrun.Model) string {
	var counts []string
	for _, status := range testrun.Statuses {
		if m.Counts[status] > 0 || status == testrun.Passed {
			counts = append(counts, fmt.Sprint(m.Counts[status], " ", status))
		}
	}
	advisory := slices.ContainsFunc(m.Cases, func(c *testrun.Case) bool { return !c.InAccuracy() })
	return fmt.Sprintf("%s on %s: %s; %saccuracy %s", cmp.Or(display.When(m.Fails, "FAILED"), "PASSED"), m.Name,
		strings.Join(counts, ", "), display.When(advisory, "blocking "), page.Percent(m.Accuracy))
}

// caveats come after the cases, where Result.Notes come before them.
func caveats(r *testrun.Result) (texts []string) {
	if i := slices.IndexFunc(r.Models, func(m *testrun.Model) bool { return m.Baseline != "" }); i >= 0 {
		texts = append(texts, r.Models[i].Name+" matches words, and is not a language model. To test one, give --url and --model.")
	}
	if r.DraftsBlock {
		texts = append(texts, "Drafts block here, for want of reviewed cases. They may be easier than real requests.")
	}
	if partly := casesWhere(r, func(c *testrun.Case) bool { return 0 < c.NScored && c.NScored < c.NTrials }); partly != nil {
		texts = append(texts, fmt.Sprintf("Replies that no rule can read are left out of %s, such as %s.", counted(len(partly), "case"), partly[0].name()))
	}
	return texts
}

// shortID is as much of a trial's id as show needs.
func shortID(c *testrun.Case) string {
	const length = 8
	if c.Faults == nil {
		return ""
	}
	return c.Faults[0].TrialID[:length]
}

// nextSteps are commands, which a line break would spoil. cases are those of notPassed.
func (v TestView) nextSteps(r *testrun.Result, cases []tested) (lines []string) {
	if i := slices.IndexFunc(cases, func(c tested) bool { return c.WentWrong() }); i >= 0 {
		lines = append(lines, fmt.Sprintf("To see a trial: toolcanary show --run %s %s", display.ShellWord(r.Run), shortID(cases[i].Case)))
	}
	sameModel := display.When(v.ModelByFlags, ", with the same flags for the model")
	switch i := slices.IndexFunc(r.Models, func(m *testrun.Model) bool { return m.Confusions != nil }); {
	case r.DraftsBlock: // edits that suit drafts would prove nothing
		lines = append(lines, "To have a model write more"+sameModel+": toolcanary cases"+v.Config)
	case i >= 0:
		lines = append(lines, "To find edits that help"+sameModel+": toolcanary repair"+v.Config+
			display.When(len(r.Models) > 1, " --models %s", display.ShellWord(r.Models[i].Name))+v.Repair)
	}
	for i, line := range lines {
		lines[i] = display.Line(line)
	}
	return lines
}
