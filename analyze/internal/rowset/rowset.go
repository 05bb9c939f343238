// Package rowset has the small helpers that every family of results uses on its rows.
package rowset

// Where returns the items that keep takes, and nil if there are none.
func Where[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// OneIf is what a condition adds to a count.
func OneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// Indicator is what a condition adds to a sum.
func Indicator(condition bool) float64 { return float64(OneIf(condition)) }

// GroupBy keeps the order of the items, and orders the groups by their first.
func GroupBy[T any, Key comparable](items []T, keyOf func(T) Key) (groups [][]T) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}
