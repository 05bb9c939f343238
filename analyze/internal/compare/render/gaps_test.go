package render

import (
	"strings"
	"testing"

	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/stats/metric"
)

func TestEveryFormatSaysWhatImprovedAndWhatWasNotTested(t *testing.T) {
	gain := &compare.Metric{Name: metric.FirstToolAccuracy, Blocking: true, Verdict: compare.Improved, AdjustedPOfGain: new(0.001)}
	r := &compare.Result{
		Outcome: compare.Passed, Comparisons: []*compare.Comparison{{Metrics: []*compare.Metric{gain}, NUnscored: 4711, NUnknownSuccess: 4712}},
		UncoveredTools: []string{"idle_tool"}, Weakened: []string{"case c1 is removed"}, Notes: []string{"tools.json is unchecked"},
		UntestedCases: []compare.UntestedCases{{Cases: []string{"unread-case"}}},
	}
	for format := range Formats {
		text := strings.ReplaceAll(strings.Join(strings.Fields(written(t, format, r)), " "), `\`, "")
		for _, want := range []string{"improved", "idle_tool", "case c1 is removed", "tools.json is unchecked", "unread-case", "4711", "4712"} {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q: %s", format, want, text)
			}
		}
	}
	if text := written(t, "junit", r); strings.Contains(text, "<failure") {
		t.Errorf("a gate that passed has a failure: %s", text)
	}
}
