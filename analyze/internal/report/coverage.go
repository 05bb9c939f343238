package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
)

// coverageSection says what became of every planned trial, of the calls, and of the canaries.
func (r run) coverageSection() page.Section {
	newTable := func(head ...string) page.Table {
		return page.Table{Head: append([]string{"Model", "Condition"}, head...)}
	}
	statuses := newTable("Planned", "Ok", "Format failure", "Invalid", "Infra", "Not run")
	endings := newTable("Status", "Trials", "The first one's error")
	calls := newTable("Calls", "To canaries", "Salvaged", "Unknown", "Made-up results", "No-call trials")
	for _, c := range r.cells() {
		add := func(t *page.Table, figures ...page.Cell) {
			t.Rows = append(t.Rows, append([]page.Cell{{Model: c.Model.id}, {Text: c.Condition.Name}}, figures...))
		}
		n := c.Coverage
		add(&statuses, count(n.NPlanned, c.trials(page.Trials{})), count(n.NOK, c.of(table.OK)), count(n.NFormatFailure, c.of(table.FormatFailure)),
			count(n.NInvalid, c.of(table.Invalid)), count(n.NInfra, c.of(table.Infra)), count(n.NNotRun, nil))
		for _, e := range c.Unusual {
			add(&endings, page.Cell{Text: string(e.Status), Note: "ended: " + string(e.Ended)},
				count(e.N, c.trials(page.Trials{Status: e.Status, Ended: e.Ended})), page.Cell{Text: cmp.Or(e.Error, page.Dash)})
		}
		add(&calls, count(c.Calls.N, c.of(table.OK)), count(c.CSR.NCanaryCalls, c.with(trapped)), count(c.Calls.NSalvaged, nil),
			count(c.Calls.NUnknown, nil), count(c.Calls.NMadeUp, nil), count(c.Calls.NSilentTrials, c.with(noCall)))
	}
	intro, pool := page.Text("Every planned trial is accounted for."), []page.Block(nil)
	if r.WithCanaries() != nil {
		intro += " A lost call looks just like an avoided canary, so only ok trials count in the canary rates."
		pool = []page.Block{r.poolFold()}
	} else {
		calls = withoutColumn(calls, "To canaries")
	}

	const mostRowsUnfolded = 12
	folds := []page.Block{page.Fold{Summary: "Trials by status", Open: len(statuses.Rows) <= mostRowsUnfolded, Blocks: []page.Block{statuses}}}
	if endings.Rows != nil {
		folds = append(folds, page.Fold{Summary: "Trials that were left out or stopped early", Blocks: []page.Block{
			page.Text("An ok trial that stopped before it answered still counts, with the calls that it made."), endings}})
	}
	folds = append(folds, page.Fold{Summary: "Calls of the ok trials", Blocks: []page.Block{
		page.Text("A salvaged call was left as text in the reply and read from there. An unknown call named a tool that was not offered. " +
			"A made-up result was invented, because neither the case nor a log has one for the call."), calls}})
	return newSection("coverage", "Coverage", intro+" A format failure began with a reply that was empty, or a call with no readable name. "+
		"An invalid trial's first request was refused, overflowed the context or was cut off. "+
		"An infra trial had a request fail after its retries, and is run again on resuming.", folds, pool)
}

func withoutColumn(t page.Table, head string) page.Table {
	i := slices.Index(t.Head, head)
	t.Head = slices.Delete(t.Head, i, i+1)
	for r, row := range t.Rows {
		t.Rows[r] = slices.Delete(row, i, i+1)
	}
	return t
}

func (in inventory) poolFold() page.Fold {
	fold := page.Fold{Summary: "The pool"}
	say := func(format string, args ...any) {
		fold.Blocks = append(fold.Blocks, page.Text(fmt.Sprintf(format, args...)))
	}
	say("Real tools: %s. Canaries: %s. Vetoed, and so never offered: %s. Withheld from a case, as senseless for its tool or because they could have satisfied it: %s.",
		page.Number(in.NReal), page.Number(in.NCanaries), page.Number(in.NVetoed), page.Number(in.NWithheld))
	if in.NVetoed > mostListed {
		say("Vetoed: %s, and others in the tools table.", strings.Join(in.Vetoed, ", "))
	} else if in.NVetoed > 0 {
		say("Vetoed: %s.", strings.Join(in.Vetoed, ", "))
	}
	for _, w := range in.Withheld {
		say("%s was withheld from %s: %s", w.Tool, w.CaseID, w.Reason)
	}
	if in.NWithheld > mostListed {
		say("The rest are in the withheld table.")
	}
	return fold
}
