package generate

import (
	"cmp"
	"fmt"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
)

// order is the config's order of tools. Where it names none, a run and its replay go on in the order
// that they have, since under another no finished trial or recorded reply would fit.
func (in *inputs) order(earlier *plan.Setup) config.Order {
	if in.config.Order != "" {
		return in.config.Order
	}
	kept := in.InheritedOrder
	if before := cmp.Or(in.recorded, earlier); before != nil && len(before.CaseIDs) > 0 {
		kept = before.Order
	}
	if kept != "" && kept != config.DefaultOrder {
		fmt.Fprintf(in.Log, "generate: keeping order: %s, which the earlier trials have; a new run has %s\n", kept, config.DefaultOrder)
	}
	return cmp.Or(kept, config.DefaultOrder)
}
