package generate

import (
	"cmp"
	"fmt"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/tool/pool"
)

// addOrder says how the tools are ordered. Where the config does not, a run and its replay go on in the
// order that they have, since under another no finished trial or recorded reply would fit.
func (in *inputs) addOrder(p *plan.Plan, tools *pool.Pool, earlier *plan.Setup) error {
	var kept config.Order
	if in.ComparedWith != "" {
		_, other, err := plan.Open(in.ComparedWith)
		if err != nil {
			return err
		}
		kept, p.PlacedAs = other.Order, other.PlacesFor(tools)
	}
	if own := cmp.Or(in.recorded, earlier); own != nil && len(own.CaseIDs) > 0 {
		if kept = own.Order; in.ComparedWith == "" {
			p.PlacedAs = own.PlacedAs
		}
	}
	if p.Order = cmp.Or(in.config.Order, kept, config.DefaultOrder); in.config.Order == "" && p.Order != config.DefaultOrder {
		fmt.Fprintf(in.Log, "generate: keeping order: %s, which the earlier trials have; a new run has %s\n", p.Order, config.DefaultOrder)
	}
	return nil
}
