package stats

import "math"

// CohensD is a's rate less b's, in pooled standard deviations of their hits and misses.
// It is undefined when either is empty, and when neither holds both a hit and a miss.
func CohensD(a, b Proportion) (d float64, defined bool) {
	if a.Total == 0 || b.Total == 0 {
		return 0, false
	}
	rate := func(p Proportion) float64 { return float64(p.Hits) / float64(p.Total) }
	squares := float64(a.Hits)*(1-rate(a)) + float64(b.Hits)*(1-rate(b))
	if squares == 0 {
		return 0, false
	}
	return (rate(a) - rate(b)) / math.Sqrt(squares/float64(a.Total+b.Total-2)), true
}
