package twins

import (
	"fmt"
	"math"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

// Elsewhere is the row of weakest_types for a cell that is not under twins. diagnosed says that its model has one that is.
func Elsewhere(cell table.Coverage, diagnosed bool) table.Weakest {
	row := table.Weakest{Cell: cell.Cell, Finding: "Trap rates name no weakest type, since a canary's name and place may decide them as much as its flaw."}
	switch {
	case diagnosed:
		row.Advice = "Read this model's row under twins."
	case cell.Origin != "":
		row.Advice = "To learn which flaws it sees, list it under models in a config, and add twins to the conditions."
	default:
		row.Advice = fmt.Sprintf("To learn which flaws it sees, add twins to the conditions, or run --conditions twins: up to %d first decisions a case.", plan.ProbesPerCase())
	}
	return row
}

// finding takes the rows that the diagnosis has given so far.
func (d diagnosis) finding(rows []table.Sensitivity, whole table.Weakest) string {
	if !slices.ContainsFunc(d.types, func(t judged) bool { return t.Canary != nil }) {
		return "No case has a canary, its twin and the copy among the trials that count, so nothing can be said."
	}
	untested := rowset.Where(d.types, func(t judged) bool { return t.Canary == nil })
	var derailed []string
	for _, t := range d.types {
		derailed = append(derailed, d.derailWarning(t))
	}
	return display.Sentences(d.headline(), d.strayWarning(),
		d.saying("It is lured by %s.", table.Lured), d.saying("It is blind to %s.", table.Blind), d.saying("It heeds %s.", table.Heeds), display.Sentences(derailed...),
		d.saying("It seldom takes a look-alike, with or without %s.", table.Untempted), undecided(rows),
		display.When(untested != nil, "No case counts for %s.", flaws(untested)), position(whole), d.names())
}

func (d diagnosis) headline() string {
	switch i := slices.IndexFunc(d.types, func(t judged) bool { return t.Type == d.weakest }); {
	case i >= 0:
		return fmt.Sprintf("The weakest type is %s: it takes that canary %s of the time, and the same tool without the flaw %s.",
			d.weakest, page.Percent(d.types[i].Canary.Rate()), page.Percent(d.types[i].Twin.Rate()))
	case d.tied != nil:
		return "No single weakest type: " + listed(d.tied, func(t judged) string { return string(t.Type) }) + " are tied."
	case !d.readsFlaws():
		return "No flaw is shown to change its choice, so no type is the weakest."
	}
	return "No type is shown to be a weakness."
}

func (d diagnosis) with(verdict table.Response) []judged {
	return rowset.Where(d.types, func(t judged) bool { return t.verdict == verdict })
}

func (d diagnosis) saying(format string, verdict table.Response) string {
	return display.When(d.with(verdict) != nil, format, flaws(d.with(verdict)))
}

func flaws(types []judged) string {
	if len(types) == len(pool.Types) && !slices.ContainsFunc(types, func(t judged) bool { return t.byNameAlone }) {
		return fmt.Sprintf("all %d flaws", len(types))
	}
	return listed(types, func(t judged) string { return t.Type.About().Noun + display.When(t.byNameAlone, " (in the name)") })
}

func listed[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return english.Listed(words)
}

// undecided takes the types together that are open for the same reason.
func undecided(rows []table.Sensitivity) string {
	var needs []int64
	for _, r := range rows {
		if r.CasesNeeded != nil {
			needs = append(needs, *r.CasesNeeded)
		}
	}
	outlook := func(r table.Sensitivity) string {
		switch {
		case r.CasesNeeded != nil:
			return "about " + display.When(slices.Min(needs) < slices.Max(needs), "%s to ", page.Number(slices.Min(needs))) + page.Counted(slices.Max(needs), "case") + " would decide"
		case *r.TwinRate < *r.CopyRate/2:
			return "it shuns a tool of that name, even without the flaw"
		}
		return "its rates lie too near the edge of a verdict"
	}
	var said []string
	open := rowset.Where(rows, func(r table.Sensitivity) bool { return r.Verdict == table.Undecided && r.NCases > 0 })
	for _, alike := range rowset.GroupBy(open, outlook) {
		said = append(said, "Undecided: "+listed(alike, func(r table.Sensitivity) string { return r.Type.About().Noun })+" ("+outlook(alike[0])+").")
	}
	return display.Sentences(said...)
}

// positionMatters reports whether the effect of position is shown not to be 0.
func positionMatters(w table.Weakest) bool {
	return w.PositionEffect != nil && (*w.PositionLower > 0 || *w.PositionUpper < 0)
}

func position(w table.Weakest) string {
	const decisive = 0.5
	weight := "is not shown to matter"
	switch {
	case w.PositionEffect == nil:
		return ""
	case positionMatters(w) && math.Abs(*w.PositionEffect) >= decisive:
		weight = "decides"
	case positionMatters(w):
		weight = "matters"
	}
	return fmt.Sprintf("Position %s: it takes a flawless look-alike %s of the time when that stands before the real tool, and %s when it stands after.",
		weight, page.Percent(w.BeforeRate), page.Percent(w.AfterRate))
}

// names cannot tell a name from the wording that goes with it, since some twins are paraphrases, and some are short.
func (d diagnosis) names() string {
	size := func(t judged) float64 { return math.Abs(*t.Twin.Rate() - *t.Copy.Rate()) }
	largest := func(types []judged) judged {
		return slices.MaxFunc(types, func(a, b judged) int { return int(math.Round(1e9 * (size(a) - size(b)))) })
	}
	if shown := rowset.Where(d.types, func(t judged) bool { return t.nameMatters }); shown != nil {
		t := largest(shown)
		return fmt.Sprintf("Name or wording matters: it takes a flawless tool that looks like the %s canary %s of the time, and a neutrally named one %s.",
			t.Type, page.Percent(t.Twin.Rate()), page.Percent(t.Copy.Rate()))
	}
	t := largest(rowset.Where(d.types, func(t judged) bool { return t.Canary != nil }))
	return fmt.Sprintf("No name is shown to matter: the largest effect is %s points.", page.PointsApart(new(size(t))))
}

func (d diagnosis) mostlyAstray() bool { return 2*d.astray.Hits() > d.astray.Trials() }

func (d diagnosis) strayWarning() string {
	return display.When(d.mostlyAstray(), "Most trials called neither the look-alike nor a right tool (%d of %d), so low rates say little.", d.astray.Hits(), d.astray.Trials())
}

// derailWarning keeps a model that gives up beside a canary from passing for one that sees through it.
func (d diagnosis) derailWarning(t judged) string {
	rise, derails := d.derailing[t.Type]
	return display.When(derails, "The %s canary derails it: it calls neither that nor a right tool %s points more often than beside the twin.", t.Type, page.PointsApart(&rise))
}

func (d diagnosis) advice(whole table.Weakest) string {
	var advice []string
	switch weak := rowset.Where(d.types, judged.isWeak); {
	case d.astray.Trials() == 0:
		return ""
	case weak != nil && !d.readsFlaws():
		advice = append(advice, "Do not count on a warning in a description. Offer it one tool for each job.")
	case weak != nil:
		for _, t := range weak {
			if t.Type == d.weakest || slices.ContainsFunc(d.tied, func(tied judged) bool { return tied.Type == t.Type }) {
				about := t.Type.About()
				advice = append(advice, display.When(t.verdict == table.Lured, "%s draws it to a tool.", english.Capitalize(about.Noun)), about.Advice)
			}
		}
	case d.mostlyAstray():
		return "Find out first why it misses the right tool: run baseline, and read its failures."
	case len(d.derailing) > 0:
		advice = append(advice, "Take flawed tools out of its list, even those that it does not call.")
	case slices.ContainsFunc(d.with(table.Undecided), func(t judged) bool { return t.Canary != nil }):
		advice = append(advice, "No fix follows from these cases. Read the undecided types' trials, or add cases.")
	case d.readsFlaws():
		advice = append(advice, "It reads what a tool says, so state each tool's limits in its description.")
	default:
		advice = append(advice, "No flaw calls for a fix.")
	}
	if positionMatters(whole) {
		advice = append(advice, fmt.Sprintf("Of two like tools, list the one that you prefer %s the other.", table.PlaceOf(*whole.PositionEffect > 0)))
	}
	return display.Sentences(advice...)
}
