package stats

// PassK is the chance that k of a case's trials, drawn without replacement, are all hits:
// the unbiased estimate of pass^k (arXiv 2406.12045). k must not exceed the total.
func PassK(p Proportion, k int64) float64 {
	if p.Hits < k {
		return 0
	}
	chance := 1.0
	for i := range k {
		chance *= float64(p.Hits-i) / float64(p.Total-i)
	}
	return chance
}
