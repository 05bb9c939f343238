package stats

// Kappa is Cohen's kappa of two raters who each say yes or no to n items. It is undefined when chance alone makes them agree.
func Kappa(n, both, onlyFirst, onlySecond int64) (kappa float64, defined bool) {
	first, second := float64(both+onlyFirst), float64(both+onlySecond)
	byChance := first*(float64(n)-second) + second*(float64(n)-first) // n times the disagreements expected
	if byChance == 0 {
		return 0, false
	}
	return 1 - float64(n)*float64(onlyFirst+onlySecond)/byChance, true
}
