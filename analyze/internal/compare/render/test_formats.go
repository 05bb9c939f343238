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

const (
	// screenLines leaves a terminal of 24 lines room for the progress and the reason for failing.
	screenLines = 19
	// fewestCaseLines go to the cases, however long the rest is.
	fewestCaseLines = 6
)

var statusLabels = map[testrun.Status]string{testrun.Failed: "FAIL ", testrun.Flaky: "FLAKY", testrun.Unscored: "?    "}

// terminal shares between the pairs and the cases the lines that the rest leaves, and ends on the totals.
func (v TestView) terminal(r *testrun.Result) string {
	const fewNames, fewPairs, casesPerPair = 2, 3, 8
	var head, foot page.Screen
	say := func(s *page.Screen, texts ...string) {
		for _, text := range texts {
			s.Paragraph("", page.Indent, v.fitted(text))
		}
	}
	cases, mostNames, lines := v.notPassed(r), fewNames, screenLines
	if v.All {
		mostNames, lines = math.MaxInt, math.MaxInt
	}
	if r.Outcome == compare.Incomplete {
		say(&foot, testHeadline(r)+".")
	} else {
		say(&foot, slices.Concat(since(r, mostNames), caveats(r))...)
		for _, step := range v.nextSteps(r, cases) {
			foot.Line(step)
		}
		for _, m := range r.Models {
			say(&foot, totals(m))
		}
	}
	entries, needed := make([]string, len(cases)), 0
	for i, c := range cases {
		entries[i] = v.entry(c)
		needed += linesOf(entries[i])
	}

	say(&head, r.Notes...)
	// The more cases there are, the less a few of them tell, so the pairs then take up to half of the room.
	pairs, room := confusions(r), lines-linesOf(head.String()+foot.String())
	if most := max(fewPairs, room-needed, min(len(cases)/casesPerPair, room/2)); len(pairs) > most {
		pairs[most-1] += ", and " + counted(len(pairs)-most, "more pair")
		pairs = pairs[:most]
	}
	for _, pair := range pairs {
		say(&head, "Confused: "+pair)
	}
	if room = max(fewestCaseLines, lines-linesOf(head.String()+foot.String())); needed > room {
		shown := 0
		for room--; linesOf(entries[shown]) <= room; shown++ {
			room -= linesOf(entries[shown])
		}
		entries = append(entries[:shown], fmt.Sprintf("… and %d more, which --all lists\n", len(entries)-shown))
	}
	return head.String() + strings.Join(entries, "") + foot.String()
}

// entry ends on as much of the case's request as its last line has room for.
func (v TestView) entry(c tested) string {
	const indent, leastOfRequest, longestOfRequest = "      ", 16, 60
	var s page.Screen
	s.Paragraph(fmt.Sprintf("%s %-8s ", statusLabels[c.Status], shortID(c.Case)), indent, v.fitted(c.name()+": "+describeTested(c.Case, v.All)))
	if v.All {
		s.Paragraph(indent, indent, display.Line(quote(c.Prompt)))
		return s.String()
	}
	text, request := strings.TrimSuffix(s.String(), "\n"), display.Line(strings.Join(strings.Fields(c.Prompt), " "))
	for length := longestOfRequest; length >= leastOfRequest; length-- {
		if longer := text + "  “" + display.Shorten(request, length) + "”"; page.Fits(longer[strings.LastIndex(text, "\n")+1:]) {
			return longer + "\n"
		}
	}
	return s.String()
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
	wrong := v.notPassed(r)
	for _, c := range wrong {
		cases.Rows = append(cases.Rows, []page.Cell{
			{Text: c.name()}, {Text: string(c.Status), Bad: c.Fails}, {Text: quote(c.Prompt)}, {Text: describeTested(c.Case, true)}, {Text: shortID(c.Case)},
		})
	}
	if cases.Rows != nil {
		blocks := []page.Block{cases}
		if steps := v.nextSteps(r, wrong); steps != nil {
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
