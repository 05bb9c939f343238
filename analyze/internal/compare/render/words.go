package render

import (
	"fmt"
	"math"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

const (
	mostNamed    = 10
	longestQuote = 200
)

func modelName(m compare.Model) string {
	if m.Baseline != "" {
		return m.Name + " (a built-in baseline, not a language model)"
	}
	return m.Name
}

func title(c *compare.Comparison) string {
	return modelsOf(c) + ", condition " + page.ConditionName(c.Condition, c.Arm)
}

func modelsOf(c *compare.Comparison) string {
	name := modelName(c.Model)
	if c.BaseModel != c.Model {
		name += " against " + modelName(c.BaseModel)
	}
	return name
}

func counted(n int, noun string) string { return page.Counted(int64(n), noun) }

// named lists the first few.
func named(names []string) string { return firstOf(names, mostNamed, ", ") }

func firstOf(items []string, most int, separator string) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], separator), len(items)-most)
	}
	return strings.Join(items, separator)
}

func quote(text string) string { return "“" + display.Shorten(text, longestQuote) + "”" }

// PValue writes a p-value.
func PValue(p float64) string {
	if p < 0.0001 {
		return "p < 0.0001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

func margin(r *compare.Result) string { return fmt.Sprintf("%.3g points", 100*r.Margin) }

func advisory(reason string) string {
	switch table.Advisory(reason) {
	case table.DraftCase:
		return "the case is a draft"
	case table.ObservationalCase:
		return "the case is observational"
	case table.UnreviewedDistractor:
		return "its distractor is unreviewed"
	case table.AfterMadeUpResult:
		return "it came after a made-up result"
	case compare.Yardstick:
		return "it is a baseline beside the model under test"
	case compare.MinorSeverity:
		return "its severity lets it pass"
	case compare.SmallRise:
		return "it rose by less than gate.sizes.forbidden"
	}
	return reason
}

func describeMetric(r *compare.Result, m *compare.Metric) string {
	measure := m.Name.Definition()
	text := fmt.Sprintf("%s went from %s to %s on %s", measure.Title, page.Percent(&m.Base), page.Percent(&m.Run), counted(m.NCases, string(m.Suite)+" case"))
	text += display.When(m.Measure == table.ByProbabilities, ", by probabilities")
	text = strings.ToUpper(text[:1]) + text[1:]
	worst := -m.Lower
	if measure.Worse == metric.Higher {
		worst = m.Upper
	}
	switch m.Verdict {
	case compare.Regressed:
		return fmt.Sprintf("%s: it regressed (%s).", text, PValue(*m.AdjustedP))
	case compare.Improved:
		return fmt.Sprintf("%s: it improved (%s).", text, PValue(*m.AdjustedPOfGain))
	case compare.WithinMargin:
		return fmt.Sprintf("%s: within the margin of %s.", text, margin(r))
	case compare.Undecided:
		remedy := fmt.Sprintf("About %s like these would decide it.", counted(m.CasesNeeded, "case"))
		if m.NeedsSeeds {
			remedy = "The change differs with the order of the tools, so more seeds would help to decide it."
		}
		return fmt.Sprintf("%s: undecided. The test over the suite finds no regression (%s), but one of up to %.0f points is not ruled out, and the margin is %s. %s",
			text, PValue(*m.AdjustedP), math.Ceil(100*worst), margin(r), remedy)
	}
	return text + "."
}

func describeChoice(c compare.Choice) string {
	text := map[string]string{
		"call": c.Tool, "clarify": "a question", "refuse": "a refusal", "answer": "an answer with no tool", "unknown": "a reply with no tool",
		string(table.FormatFailure): "an unreadable reply", string(table.Invalid): "a request that was refused or cut off",
		compare.NotReached: "an end before that turn",
	}[c.Kind]
	if note := map[compare.ChangeKind]string{
		compare.ToolAdded: "new", compare.ToolRemoved: "now removed", compare.DescriptionChanged: "description changed", compare.ParametersChanged: "parameters changed",
	}[c.Change]; note != "" {
		text += " (" + note + ")"
	}
	if c.Kind == string(table.Invalid) && c.Error != "" {
		text += " (" + quote(c.Error) + ")"
	}
	return text
}

func describeChoices(choices []compare.Choice) string {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = describeChoice(choice)
	}
	return strings.Join(texts, " or ")
}

func describeTally(t compare.Tally) string {
	return fmt.Sprintf("%d of %d before, %d of %d now", t.Base, t.N, t.Run, t.N)
}

// describeRight gives the probabilities of a right first decision where there are any, and else the counts.
func describeRight(counts compare.Tally, probability *compare.Shift) string {
	if probability == nil {
		return describeTally(counts)
	}
	return fmt.Sprintf("a probability of %s before, %s now", page.Percent(&probability.Base), page.Percent(&probability.Run))
}

func describeFlip(c *compare.Case) string {
	f := c.Flip
	got := describeChoices(f.Now)
	// A tool that takes its own place was called with arguments that the case does not allow.
	if now := f.Now[0]; now.Tool != "" && now.Tool == f.Was[0].Tool && now.Arguments != "" {
		got += " with " + quote(now.Arguments)
	}
	text := fmt.Sprintf("%s (%s), %s, got %s in place of %s. Right: %s.", c.Name(), c.Severity, quote(f.Prompt), got, describeChoices(f.Was), describeRight(c.Right, c.Probability))
	if f.Reruns != nil {
		outcome := "Not confirmed"
		if f.Confirmed {
			outcome = "Confirmed"
		}
		text += fmt.Sprintf(" %s by fresh repeats: %s (%s).", outcome, describeRight(*f.Reruns, f.FreshRight), PValue(*f.AdjustedP))
	}
	if f.Advisory != "" {
		text += " It does not block: " + advisory(f.Advisory) + "."
	} else if f.Confirmed && !f.Fails {
		text += " It is within the threshold of its severity."
	}
	return text
}

func describeForbidden(call compare.ForbiddenCall) string {
	text := fmt.Sprintf("%s (%s) forbids %s, which %s called, such as %s.", call.CaseID, call.Severity, call.Tool, counted(call.N, "trial"), call.TrialID)
	if call.Probability != nil {
		text = fmt.Sprintf("%s (%s) forbids %s, which has %s. See trial %s.", call.CaseID, call.Severity, call.Tool, describeRight(compare.Tally{}, call.Probability), call.TrialID)
	}
	switch {
	case call.AlreadyThere:
		return text + " It was already there: the base calls it too."
	case call.Advisory != "":
		return text + " It does not block: " + advisory(call.Advisory) + "."
	}
	return text
}

func describeNewCases(group compare.NewCases) string {
	text := fmt.Sprintf("First-tool accuracy is %s on %s with no base", page.Percent(&group.Accuracy), counted(len(group.Cases), string(group.Severity)+" case"))
	if group.Suite == compare.BlockingSuite {
		text += ", and must reach " + page.Percent(&group.Threshold) + "."
	} else {
		text += ", in the observational suite."
	}
	if group.Missed != nil {
		text += " Missed: " + named(group.Missed) + "."
	}
	return text
}

func describeControl(c compare.Control) string {
	if c.Moved {
		return fmt.Sprintf("The control case %s moved too, under %s, though it is offered only its own tools. Right: %s. Look at the model, its server and the system prompt before you blame the registry.",
			c.CaseID, modelName(c.Model), describeRight(c.Right, c.Probability))
	}
	return fmt.Sprintf("The control case %s did not move under %s. Right: %s.", c.CaseID, modelName(c.Model), describeRight(c.Right, c.Probability))
}
