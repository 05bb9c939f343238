package compare

import (
	"fmt"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// checkOrders refuses runs in which no trial met the tools in the order that its partner did.
func checkOrders(base, next *Run) error {
	const why = ", so luck of position would pass for a change"
	was, now := base.Setup, next.Setup
	switch {
	case was.Order != now.Order:
		return fault.Input(next.Name, fmt.Sprintf("has order: %s, and %s has order: %s"+why, now.Order, base.Name, was.Order),
			fmt.Sprintf("Set order: %s in the config and run it again in a new folder, or run the base again under order: %s.", was.Order, now.Order))
	case !slices.ContainsFunc(now.Seeds, func(seed int64) bool { return slices.Contains(was.Seeds, seed) }):
		reason := "each seed is another order of the tools" + why
		if now.Order == config.OrderAsListed {
			reason = "trials are paired by their seed"
		}
		return fault.Input(next.Name, fmt.Sprintf("shares no seed with %s, and %s", base.Name, reason), fmt.Sprintf("Run it with seeds: %s.", tree.Compact(was.Seeds)))
	}
	return nil
}

// changesPlaces reports whether a tool was added, removed or renamed. Where that tool stands is luck that all the cases
// of an order group share, so their differences are not independent. Between the same tools that luck cancels in each pair.
func changesPlaces(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Kind == ToolAdded || c.Kind == ToolRemoved })
}
