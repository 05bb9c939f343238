package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/testrun"
)

// since tells what changed since the previous run, naming so many of each list.
func since(r *testrun.Result, most int) []string {
	if r.Previous == "" {
		return nil
	}
	var moves []string
	for _, move := range []string{newlyFailing, newlyFlaky, newlyUnscored, nowFlaky, nowPassing} {
		var names []string
		for _, c := range casesWhere(r, func(c *testrun.Case) bool { return moveOf(c) == move }) {
			names = append(names, c.name())
		}
		if names != nil {
			moves = append(moves, fmt.Sprintf("%d %s (%s)", len(names), move, firstOf(names, most, ", ")))
		}
	}
	text := "Since last time: " + cmp.Or(strings.Join(moves, ", "), "no case changed")
	if shared := len(casesWhere(r, func(c *testrun.Case) bool { return c.Was != "" })); shared == 0 {
		text = "Since last time: no case to compare"
	} else if casesWhere(r, func(c *testrun.Case) bool { return c.Was == "" }) != nil {
		text += fmt.Sprintf(", of the %d that ran then too", shared)
	}
	if r.Changes == nil {
		return []string{text + ". Nothing was edited."}
	}
	return []string{text + ".", "Edited: " + firstOf(edits(r.Changes, most), most, ", ") + "."}
}

// A case that passes now is not called fixed, since chance may have done it.
const newlyFailing, newlyFlaky, newlyUnscored, nowFlaky, nowPassing = "newly failing", "newly flaky", "newly unscored", "now only flaky", "now passing"

// moveOf is "" for a case that has its status of last time, or had none.
func moveOf(c *testrun.Case) string {
	switch {
	case c.Was == "" || c.Was == c.Status:
		return ""
	case c.Was == testrun.Failed && c.Status == testrun.Flaky:
		return nowFlaky
	}
	return map[testrun.Status]string{testrun.Failed: newlyFailing, testrun.Flaky: newlyFlaky, testrun.Unscored: newlyUnscored, testrun.Passed: nowPassing}[c.Status]
}

// editWords has the words for one change of a kind, and where there can be many, for their count.
var editWords = map[compare.ChangeKind]struct{ one, many string }{
	compare.ToolAdded:          {"%s (new)", "%d tools (new)"},
	compare.ToolRemoved:        {"%s (removed)", "%d tools (removed)"},
	compare.DescriptionChanged: {"the description of %s", "the descriptions of %d tools"},
	compare.ParametersChanged:  {"the parameters of %s", "the parameters of %d tools"},
	compare.AnnotationsChanged: {"the annotations of %s", "the annotations of %d tools"},
	compare.SettingChanged:     {one: "%s"},
	compare.ContractChanged:    {"case %s", "%d cases"},
	compare.CaseRemoved:        {"case %s (removed)", "%d cases (removed)"},
	compare.CaseAdded:          {"case %s (new)", "%d cases (new)"},
}

// edits counts a kind of which there are more than can be named, so that it hides no other.
func edits(changes []compare.Change, most int) (texts []string) {
	counts, told := map[compare.ChangeKind]int{}, map[compare.ChangeKind]bool{}
	for _, c := range changes {
		counts[c.Kind]++
	}
	for _, c := range changes {
		if words := editWords[c.Kind]; words.many == "" || counts[c.Kind] <= most {
			texts = append(texts, fmt.Sprintf(words.one, c.Name))
		} else if !told[c.Kind] {
			texts, told[c.Kind] = append(texts, fmt.Sprintf(words.many, counts[c.Kind])), true
		}
	}
	return slices.Compact(texts)
}
