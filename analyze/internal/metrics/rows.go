package metrics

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
