package render

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/tool"
)

// stolen is a result in which a tool of that name took every case of several models.
func stolen(name string, models, cases int) *compare.Result {
	r := &compare.Result{Outcome: compare.Failed, Changes: []compare.Change{{Kind: compare.ToolAdded, Name: name, Now: name}}}
	r.ToolEdits = []compare.ToolEdit{{Tool: name, Change: tool.Change{Kind: tool.ParameterAdded, Parameter: name, Now: "optional"}}}
	r.Tools = map[string]tool.Tool{name: {Name: name, Description: name}, "right": {Name: "right"}}
	for range models {
		c := &compare.Comparison{Model: compare.Model{Name: name}, Condition: "baseline", Tags: []compare.Tag{{Name: name}}}
		for i := range cases {
			c.Cases = append(c.Cases, &compare.Case{ID: fmt.Sprint(name, i), Flip: &compare.Flip{
				Prompt: strings.Repeat(name, 50), Was: []compare.Choice{{Kind: "call", Tool: "right"}}, Now: []compare.Choice{{Kind: "call", Tool: name, Change: compare.ToolAdded}},
				Reruns: &compare.Tally{Base: 6, N: 6}, AdjustedP: new(0.001), Confirmed: true, Fails: true,
			}})
		}
		r.Comparisons = append(r.Comparisons, c)
	}
	return r
}

func written(t *testing.T, format string, r *compare.Result) string {
	t.Helper()
	content, err := Formats[format](r)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestNamesStayText(t *testing.T) {
	r := stolen("\x1b[2J\x00\n## <b>]]>\"|", 1, 2)
	for format := range Formats {
		if text := written(t, format, r); strings.ContainsAny(text, "\x1b\x00") || strings.Contains(text, "\n## <") {
			t.Errorf("%s: %q", format, text)
		}
	}
	var report junitReport
	if err := xml.Unmarshal([]byte(written(t, "junit", r)), &report); err != nil || report.Suites[1].Cases[1].Name != `case \x1b[2J\x00\n## <b>]]>"|1` {
		t.Errorf("%v in %+v", err, report.Suites)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	text := written(t, "markdown", stolen("thief", 30, 500))
	if len(text) > 65_536 || !strings.HasPrefix(text, "## Failed") || !strings.Contains(text, "And 480 more") || !strings.Contains(text, "too long for a comment") {
		t.Errorf("%d bytes, which start %.300s", len(text), text)
	}
}

func TestFailuresAfterAProbeAreToldOnceForAnAgent(t *testing.T) {
	for _, outcome := range []compare.Outcome{compare.Passed, compare.Incomplete} {
		r := &compare.Result{Outcome: outcome}
		for _, condition := range []string{"baseline", "full"} {
			agent := compare.Model{Name: "mine"}
			r.Comparisons = append(r.Comparisons, &compare.Comparison{Model: agent, BaseModel: agent, Condition: condition, NFailedAfterProbe: 6})
		}
		for format, want := range map[string]int{"terminal": 1, "markdown": 1, "junit": 2} { // JUnit has a message and a text
			text := strings.Join(strings.Fields(written(t, format, r)), " ")
			if strings.Count(text, "mine: trials in which the agent called a probe and then failed: 0 in the base, 6 in the run") != want {
				t.Errorf("%s, %s: %s", outcome, format, text)
			}
		}
	}
}
