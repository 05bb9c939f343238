package repair

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolcanary/analyze"
	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/display"
	"toolcanary/internal/workflow/repair/edit"
)

// mostListed is the longest list of cases or tools in the text. The JSON has them all.
const mostListed = 10

// Text is the result for a terminal. gate is the command that gates the file, to which it may add flags.
func (r *Result) Text(gate string, lacksModel bool) string {
	paragraphs := [][]string{r.verdict(), r.diff(false), r.diff(true), r.costs(), r.search(), r.nextStep(gate, lacksModel)}
	var text []string
	for _, lines := range paragraphs {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		for i, line := range lines {
			lines[i] = display.Line(line)
		}
		if len(lines) > 0 {
			text = append(text, strings.Join(lines, "\n")+"\n")
		}
	}
	return strings.Join(text, "\n")
}

func (r *Result) verdict() []string {
	model := r.Model + display.When(r.Baseline != "", " (a built-in baseline, not a language model)")
	switch r.Outcome {
	case NothingWrong:
		return []string{"Nothing to repair: " + model + " confused no tools on the cases that edits are drawn from."}
	case NothingHelped:
		return []string{"Not repaired: no edit helped " + model + " without harm, so the held-out cases were not used."}
	}
	opening := map[Outcome]string{Repaired: "Repaired.", NotShown: "Not repaired: the gain is not shown.", Harmful: "Not repaired: the edits help, but do harm."}[r.Outcome]
	var regressed []string
	for _, name := range r.Regressed {
		regressed = append(regressed, name.Definition().Title)
	}
	return []string{
		opening,
		fmt.Sprintf("On %s, %s %s.", counted(r.Gain.NCases, "held-out case"), model, r.Gain),
		display.When(r.NVariants > 0, "That leaves out %d that repeat or reword one of them.", r.NVariants),
		display.When(r.NUsedBefore > 0, "%d of the cases were used before, by another repair. Each further try makes a gain by luck likelier: confirm it on new cases.", r.NUsedBefore),
		display.When(r.criticalWorse() != nil, "Critical cases that got worse: %s.", listed(r.criticalWorse())),
		display.When(len(r.Forbidden) > 0, "New forbidden calls: %s.", listed(r.Forbidden)),
		display.When(regressed != nil, "Metrics that regressed: %s.", listed(regressed)),
		display.When(r.Untested, "Some cases can no longer be tested, as when the model now starts with a look-up that has no result."),
	}
}

// diff lists the changes of the costly kinds, or of the others.
func (r *Result) diff(costly bool) (lines []string) {
	for _, c := range r.Changes {
		switch {
		case c.Kind.IsCostly() != costly:
		case c.Kind == edit.Name:
			lines = append(lines, "  rename "+c.Was+" to "+c.Now)
		case c.Kind == edit.Order:
			lines = append(lines, "  move "+c.Tool+" from place "+c.Was+" to place "+c.Now)
		default:
			lines = append(lines, "  "+c.Tool+display.When(c.Parameter != "", ", parameter %s", c.Parameter))
			removed, added := edit.Sentences(c.Was, c.Now)
			for _, sentence := range removed {
				lines = append(lines, "    - "+sentence)
			}
			for _, sentence := range added {
				lines = append(lines, "    + "+sentence)
			}
		}
	}
	if lines == nil {
		return nil
	}
	heading := map[bool]string{false: "Descriptions", true: "Names and order, which cost you more"}[costly]
	return append([]string{heading + display.When(r.Outcome != Repaired, ", as tested") + ":"}, lines...)
}

func (r *Result) costs() []string {
	lines := []string{}
	if r.Gain != nil {
		lines = append(lines, fmt.Sprintf("%d of all %d cases got worse%s", len(oneOfEach(r.Worse)), r.NCases, map[bool]string{true: ":", false: "."}[len(r.Worse) > 0]))
		for _, c := range r.Worse[:min(mostListed, len(r.Worse))] {
			lines = append(lines, fmt.Sprintf("  %s%s now goes to %s", c.ID, display.When(c.UserTurn > 0, " (user turn %d)", c.UserTurn), c.Chosen))
		}
		lines = append(lines,
			display.When(len(r.Worse) > mostListed, "  and %d more, which %s lists", len(r.Worse)-mostListed, rundir.Join(r.Folder, resultFile)),
			display.When(r.NLeftOut > 0, "A filter or a sample left out %s, where harm would go unseen.", counted(r.NLeftOut, "more case")),
			fmt.Sprintf("The tools go from about %d to %d tokens in each request (%+d).", r.TokensBefore, r.TokensAfter, r.TokensAfter-r.TokensBefore))
	}
	return append(lines, display.When(len(r.WithoutCases) > 0,
		"No blocking case in this repair covers %s. Such a tool is never edited, but could lose requests to one that is, unseen. Add cases with: toolcanary cases", listed(r.WithoutCases)))
}

func (r *Result) search() []string {
	var tried, refused []string
	for _, t := range r.Tried {
		tried = append(tried, fmt.Sprintf("%d of %s (%d kept)", t.N, t.Kind, t.NKept))
	}
	for _, refusal := range slices.Sorted(maps.Keys(r.Refused)) {
		refused = append(refused, fmt.Sprintf("  Refused %d, as an edit that %s.", r.Refused[refusal], refusal))
	}
	if r.Outcome == NothingWrong {
		return nil
	}
	return append([]string{"Edits tried: " + english.Listed(tried) + "."}, refused...)
}

func (r *Result) nextStep(gate string, lacksModel bool) []string {
	switch r.Outcome {
	case NothingWrong:
		return []string{"If other cases fail, add more like them: only a third of the cases are drawn from."}
	case NothingHelped, NotShown:
		return []string{"More cases make a gain easier to find and to show, and a stronger writer in the config proposes better edits."}
	case Harmful:
		return []string{"Take the edits that you want by hand, and put them through toolcanary gate."}
	}
	renames := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Kind == edit.Name })
	flips := r.flipsToAccept()
	return []string{
		"Wrote " + r.File + ". Read the edits, and copy them into your server.",
		display.When(renames, "A renamed tool has its old name there under _meta.name_in_cases, so that your cases fit it until you rename it in them."),
		display.When(flips > 0, "The gate fails on the cases that got worse. If the gain is worth them, --flips accepts that many for this one change."),
		"Next" + display.When(lacksModel, ", with the same flags for the model") + ": " + gate + display.When(flips > 0, " --flips %d", flips),
	}
}

// flipsToAccept is the --flips that lets the worse cases pass, or 0 if they do anyway.
func (r *Result) flipsToAccept() (most int) {
	counts := map[suite.Severity]int{}
	if !slices.ContainsFunc(r.Worse, func(c analyze.WorseCase) bool { return c.FailsGate }) {
		return 0
	}
	for _, c := range oneOfEach(slices.DeleteFunc(slices.Clone(r.Worse), func(c analyze.WorseCase) bool { return c.Advisory })) {
		counts[c.Severity]++
		most = max(most, counts[c.Severity])
	}
	return most
}

// oneOfEach counts a conversation once, however many of its turns got worse.
func oneOfEach(worse []analyze.WorseCase) map[string]analyze.WorseCase {
	byID := map[string]analyze.WorseCase{}
	for _, c := range worse {
		byID[c.ID] = c
	}
	return byID
}

func counted(n int, noun string) string { return display.Counted(int64(n), noun) }

func listed(names []string) string { return english.ListedUpTo(mostListed, names) }
