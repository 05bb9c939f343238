package cost

import (
	"fmt"

	"toolcanary/internal/plan"
)

// Total says in one clause what several works have left together, by the likelier of Write's two estimates.
func Total(works ...plan.Work) string {
	var total row
	for _, work := range works {
		for _, model := range work.Setup.Models {
			r := forModel(work, model)
			total.trials, total.unpriced = total.trials+r.trials, total.unpriced || r.unpriced && r.trials > 0
			total.likely.add(r.likely)
		}
	}
	if total.likely.requests == 0 {
		return fmt.Sprintf("%d trials and no requests", total.trials)
	}
	cost := "cost " + Money(total.likely.cost)
	if total.unpriced {
		cost = "cost unknown (no price)"
	}
	return fmt.Sprintf("%d trials: about %d requests, %d prompt and %d reply tokens, %s", total.trials, total.likely.requests, total.likely.prompt, total.likely.completion, cost)
}
