package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/testrun"
	"toolcanary/internal/util/display"
)

// screenLines leaves a terminal of 24 lines room for the progress and the reason for failing.
const screenLines = 19

var statusLabels = map[testrun.Status]string{testrun.Failed: "FAIL ", testrun.Flaky: "FLAKY", testrun.Unscored: "?    "}

// terminal gives the cases the lines that the rest leaves, and ends on the totals.
func (v TestView) terminal(r *testrun.Result) string {
	const fewPairs, fewNames, fewestCaseLines = 3, 2, 6
	var head, foot page.Screen
	say := func(s *page.Screen, texts ...string) {
		for _, text := range texts {
			s.Paragraph("", page.Indent, v.fitted(text))
		}
	}
	say(&head, r.Notes...)
	pairs, mostNames := confusions(r), math.MaxInt
	if !v.All {
		if mostNames = fewNames; len(pairs) > fewPairs {
			pairs[fewPairs-1] += ", and " + counted(len(pairs)-fewPairs, "more pair")
			pairs = pairs[:fewPairs]
		}
	}
	for _, pair := range pairs {
		say(&head, "Confused: "+pair)
	}
	say(&foot, slices.Concat(since(r, mostNames), caveats(r))...)
	for _, step := range v.nextSteps(r) {
		foot.Line(display.Line(step))
	}
	for _, m := range r.Models {
		say(&foot, totals(m))
	}
	if r.Outcome == compare.Incomplete {
		foot.Reset()
		say(&foot, testHeadline(r)+".")
	}

	cases := notPassed(r)
	entries, needed := make([]string, len(cases)), 0
	for i, c := range cases {
		var entry page.Screen
		entry.Paragraph(fmt.Sprintf("%s %-8s ", statusLabels[c.Status], shortID(c.Case)), "      ", v.fitted(c.name()+": "+describeTested(c.Case, v.All)))
		if v.All {
			entry.Paragraph("      ", "      ", display.Line(quote(c.Prompt)))
		}
		entries[i], needed = entry.String(), needed+linesOf(entry.String())
	}
	if room := max(fewestCaseLines, screenLines-linesOf(head.String()+foot.String())); !v.All && needed > room {
		shown := 0
		for room--; linesOf(entries[shown]) <= room; shown++ {
			room -= linesOf(entries[shown])
		}
		entries = append(entries[:shown], fmt.Sprintf("… and %d more, which --all lists\n", len(entries)-shown))
	}
	return head.String() + strings.Join(entries, "") + foot.String()
}

// fitted keeps a paragraph to a few lines, however long the names in it are.
func (v TestView) fitted(text string) string {
	const longest = 270
	if v.All {
		return display.Line(text)
	}
	return display.Shorten(display.Line(text), longest)
}

func linesOf(text string) int { return strings.Count(text, "\n") }

func (v TestView) markdown(r *testrun.Result) string {
	var top, pairs findings
	top.addFirst(r.Notes)
	if r.Outcome != compare.Incomplete {
		for _, m := range r.Models {
			top.add("%s.", totals(m))
		}
		top.addFirst(slices.Concat(since(r, mostNamed), caveats(r)))
	}
	sections := []page.Section{{Title: testHeadline(r), Findings: top.list}}
	if pairs.addFirst(confusions(r)); pairs.list != nil {
		sections = append(sections, page.Section{Title: "Confused tools: expected → chosen", Findings: pairs.list})
	}
	cases := page.Table{Head: []string{"case", "status", "request", "what went wrong", "trial"}}
	for _, c := range notPassed(r) {
		cases.Rows = append(cases.Rows, []page.Cell{
			{Text: c.name()}, {Text: string(c.Status), Bad: c.Fails}, {Text: quote(c.Prompt)}, {Text: describeTested(c.Case, true)}, {Text: shortID(c.Case)},
		})
	}
	if cases.Rows != nil {
		blocks := []page.Block{cases}
		if steps := v.nextSteps(r); steps != nil {
			blocks = append(blocks, page.Code(strings.Join(steps, "\n")))
		}
		sections = append(sections, page.Section{Title: "Cases that did not pass", Blocks: blocks})
	}
	return comment(sections)
}

// testJUnit has a failure exactly when the exit status is 1, and an error when it is 3.
func testJUnit(r *testrun.Result) ([]byte, error) {
	whole := &junitSuite{junitCounts: junitCounts{Name: "toolcanary"}}
	verdict := display.Sentences(strings.Join(r.Notes, " "), testHeadline(r))
	if r.Outcome == compare.Incomplete {
		whole.add("verdict", broken, verdict)
		return junitOf(whole)
	}
	whole.add("verdict", failsIf(r.Outcome == compare.Failed, passes), verdict)
	suites := []*junitSuite{whole}
	for _, m := range r.Models {
		s := &junitSuite{junitCounts: junitCounts{Name: display.Line(modelName(m.Model))}}
		for _, c := range m.Cases {
			status, text := passes, string(c.Status)+": "+describeTested(c, true)
			if c.Status != testrun.Passed {
				status = failsIf(c.Fails, skipped)
			}
			s.add("case "+c.ID, status, text+display.When(c.WentWrong(), ". See trial %s.", shortID(c)))
		}
		suites = append(suites, s)
	}
	return junitOf(suites...)
}
