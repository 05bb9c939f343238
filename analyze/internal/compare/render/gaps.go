package render

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
)

// gap is something that the verdict does not cover. Its name is that of its test in JUnit.
type gap struct {
	name, text string
	fails      bool
}

func gaps(r *compare.Result) (list []gap) {
	for _, untested := range r.UntestedCases {
		text := fmt.Sprintf("%s went untested on %s: %s. No trial counted, for a made-up result, an unreviewed distractor, "+
			"other probes than in the base, or replies that could not be read. A case's results take the place of made-up ones.",
			counted(len(untested.Cases), "blocking case"), modelName(untested.Model), named(untested.Cases))
		if untested.Model.Baseline != "" && slices.ContainsFunc(untested.Cases, func(name string) bool { return strings.Contains(name, " (user turn ") }) {
			text += " A baseline takes only the first turn of a conversation."
		}
		list = append(list, gap{"untested cases of " + untested.Model.Name, text, untested.Fails})
	}
	for _, name := range r.Untested {
		text := fmt.Sprintf("No blocking case has a figure for %s in both runs, so that was not tested.", name.Definition().Title)
		list = append(list, gap{"untested metric " + string(name), text, r.FailsUntested})
	}
	for _, condition := range r.UntestedConditions {
		why := "it changes nothing for any case."
		if variant, _ := condition.Variant(); variant.Families != nil {
			why = "no case has such a distractor. You can write one in the review file, which the config's key distractors names."
		}
		list = append(list, gap{name: "untested condition " + string(condition), text: fmt.Sprintf("The condition %s was not tested: %s", condition, why)})
	}
	if r.UncoveredTools != nil {
		text := fmt.Sprintf("No case covers the new %s, so the gate cannot tell whether a model chooses a new tool when it should. Add a case for each.", toolsNamed(r.UncoveredTools))
		list = append(list, gap{name: "new tools with no case", text: text})
	}
	if r.DraftsBlock {
		list = append(list, gap{name: "drafts", text: "Drafts block here, for want of reviewed cases. They may be easier than real requests."})
	}
	if r.Weakened != nil {
		list = append(list, gap{name: "weakened gate", text: "The change weakens the gate, under --allow-weaker: " + firstOf(r.Weakened, mostNamed, "; ") + "."})
	}
	if r.Notes != nil {
		list = append(list, gap{name: "unchecked tools", text: strings.Join(r.Notes, " ")})
	}
	return list
}

func toolsNamed(names []string) string {
	if len(names) == 1 {
		return "tool " + names[0]
	}
	return "tools " + named(names)
}

// unknowns counts the trials that are left out of a figure.
func unknowns(c *compare.Comparison) (list []gap) {
	add := func(name, what string, before, now int) {
		if before+now > 0 {
			list = append(list, gap{name: name, text: fmt.Sprintf("Trials whose %s: %d before, %d now.", what, before, now)})
		}
	}
	add("unscored decisions", "first decision could not be scored", c.NUnscoredInBase, c.NUnscored)
	add("unchecked answers", "answer could not be checked", c.NUnknownSuccessInBase, c.NUnknownSuccess)
	return list
}
