package certify

import (
	"fmt"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
)

// stopSection answers the question of a run that stops over cases.
func stopSection(setup *plan.Setup, stops []table.Stop) page.Section {
	s := page.Section{ID: "early-stop", Title: "Early stop"}
	stops = slices.DeleteFunc(stops, func(stop table.Stop) bool { return config.Condition(stop.Condition).IsInteraction() })
	if len(stops) == 0 {
		return s
	}
	t := page.Table{Caption: "The 95% confidence sequence of " + stops[0].Metric, Head: []string{"Model", "Condition", "Cases", "Interval", "Answer"}, InSummary: true}
	for i, stop := range stops {
		answer := string(stop.Answer)
		switch stop.Answer {
		case table.Above, table.Below:
			answer += " " + level(setup.Stop.Threshold)
		case table.Narrow:
			answer = "within " + level(setup.Stop.Width)
		case table.Open:
		}
		cases := page.Number(stop.N) + " of " + page.Number(stop.Budget)
		t.Rows = append(t.Rows, rowFor(stop.Cell, nameOf(stop.Condition, stop.Arm), page.Cell{Text: cases}, page.Cell{Text: page.Interval(&stop.Lower, &stop.Upper)}, page.Cell{Text: answer}))
		if i == 0 || stops[i-1].Model != stop.Model {
			text := fmt.Sprintf("The question about %s was settled after %s cases.", stop.Metric, cases)
			if slices.ContainsFunc(stops, func(other table.Stop) bool { return other.Model == stop.Model && other.Answer == table.Open }) {
				text = fmt.Sprintf("The question about %s is still open after %s cases.", stop.Metric, cases)
			}
			s.Findings = append(s.Findings, page.Finding{Model: stop.Model, Text: text})
		}
	}
	s.Findings = append(s.Findings, page.Finding{
		Aside: true,
		Text:  "The intervals of CSR, of flips under canaries and of edits are confidence sequences, which allow for stopping early. Other intervals and tests do not allow for it.",
	})
	s.Blocks = []page.Block{t}
	return s
}
