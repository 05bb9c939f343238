package stats

// Fisher is the two-sided p-value of the exact test that a and b have one rate:
// the chance of a split of their hits that is no likelier than the one seen.
func Fisher(a, b Proportion) float64 {
	hits := a.Hits + b.Hits
	least, most := max(0, hits-b.Total), min(hits, a.Total)
	// rise is how much likelier it is for a to have k+1 of the hits than k.
	rise := func(k int64) float64 {
		return float64(a.Total-k) * float64(hits-k) / (float64(k+1) * float64(b.Total-hits+k+1))
	}
	// Weights fall away from the mode, so none overflows.
	mode := min(max((hits+1)*(a.Total+1)/(a.Total+b.Total+2), least), most)
	weights := make([]float64, most-least+1)
	weights[mode-least] = 1
	for k := mode; k < most; k++ {
		weights[k+1-least] = weights[k-least] * rise(k)
	}
	for k := mode - 1; k >= least; k-- {
		weights[k-least] = weights[k+1-least] / rise(k)
	}
	const rounding = 1e-10 // equal weights on the two sides of the mode differ by less
	var tails, all float64
	for _, weight := range weights {
		all += weight
		if weight <= weights[a.Hits-least]*(1+rounding) {
			tails += weight
		}
	}
	return tails / all
}
