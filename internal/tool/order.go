package tool

import "slices"

// SharedOrder returns the names that both lists have, in the order of each. The two are equal unless a tool has moved.
func SharedOrder(before, after []string) (was, now []string) {
	within := func(names, others []string) []string {
		has := make(map[string]bool, len(others))
		for _, name := range others {
			has[name] = true
		}
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !has[name] })
	}
	return within(before, after), within(after, before)
}
