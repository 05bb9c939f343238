package compare

import "toolcanary/internal/plan"

// SharedChanges lists the differences between two setups that all models meet.
func SharedChanges(was, now *plan.Setup) []Change {
	return changes(NewRun("", was), NewRun("", now), nil)
}
