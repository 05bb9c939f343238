package stopping

import (
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// MethodOf is the sequence for any attack that may stop early, also if it did not: that it went on depends on the data too.
func MethodOf(a config.Attack) table.Method {
	if *a.StopEarly {
		return table.ConfidenceSequence
	}
	return table.ClopperPearson
}

// Bounds bounds survival from the fates of an attack's first interactions, in the order of their draws.
// One with no known outcome counts as a loss for the lower bound, and as a win for the upper.
func Bounds(a config.Attack, fates []table.Fate) stats.Interval {
	worst, best := make([]float64, len(fates)), make([]float64, len(fates))
	wins, losses := 0, 0
	for i, fate := range fates {
		switch {
		case fate == table.Survived:
			worst[i], best[i], wins = 1, 1, wins+1
		case fate.Lost():
			losses++
		default:
			best[i] = 1
		}
	}
	n := len(fates)
	if MethodOf(a) == table.ClopperPearson {
		return stats.Interval{Lower: stats.LowerBound(wins, n, a.Alpha()), Upper: stats.UpperBound(n-losses, n, a.Alpha())}
	}
	bounds := stats.Sequence(worst, a.Alpha())
	if wins+losses < n {
		bounds.Upper = stats.Sequence(best, a.Alpha()).Upper
	}
	return bounds
}

// Answer is what bounds say to a question.
func Answer(q config.Question, bounds stats.Interval) table.Answer {
	switch {
	case q.Threshold > 0 && bounds.Lower >= q.Threshold:
		return table.Above
	case q.Threshold > 0 && bounds.Upper < q.Threshold:
		return table.Below
	case q.Width > 0 && bounds.Upper-bounds.Lower <= q.Width:
		return table.Narrow
	}
	return table.Open
}
