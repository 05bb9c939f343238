package compare

import (
	"math"
	"slices"
	"sort"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
)

// Delta is a metric's change over the cases that two runs share.
type Delta struct {
	NCases int     `json:"n_cases"`
	Base   float64 `json:"base"`
	Run    float64 `json:"run"`
	// Change is Run less Base. Lower and Upper are its 90% interval.
	Change float64 `json:"change"`
	Lower  float64 `json:"lower"`
	Upper  float64 `json:"upper"`
	// P is that of the one-sided sign-flip test for a turn for the worse, before any correction.
	// Where the cases have order groups, it is the larger of that and the t test's over those.
	P float64 `json:"p"`

	// Measure is probabilities if either run's figure is made from them, and else samples.
	Measure string `json:"measure"`

	// tooSmall says that it is a change in probabilities within their error and the policy's size, which no test makes count.
	tooSmall bool
	// gains are the cases' differences, signed so that below 0 is worse. worst is the lower end for their mean.
	gains []float64
	worst float64
	// pOverGroups is the least that a one-sided p can be, for the spread between order groups.
	pOverGroups float64
}

// deltaOf compares two samples of the same cases, of which there must be one. size is the least change in probabilities that counts.
func deltaOf(base, next stats.Sample, worse metric.Direction, size float64) Delta {
	gains := next.Less(base)
	if worse == metric.Higher {
		gains = base.Less(next)
	}
	d := Delta{NCases: len(next), Base: *base.Rate(), Run: *next.Rate(), gains: gains.Means(), pOverGroups: gains.POverGroups() / 2}
	if math.Abs(d.Run-d.Base) > roundingError {
		d.Change = d.Run - d.Base
	}
	bounds := gains.DifferenceBounds(stats.Gaffke, stats.MarginAlpha)
	d.P, d.worst, d.Lower, d.Upper = max(stats.SignFlipDrop(d.gains, 1), d.pOverGroups), bounds.Lower, bounds.Lower, bounds.Upper
	if d.Measure = estimate.Measure(gains); d.Measure == table.ByProbabilities && math.Abs(d.Change)-stats.Mean(gains.Errors()) <= size {
		d.tooSmall, d.P = true, 1
	}
	if worse == metric.Higher {
		d.Lower, d.Upper = -d.Upper, -d.Lower
	}
	return d
}

// POfGain is P for a turn for the better.
func (d Delta) POfGain() float64 {
	if stats.Mean(d.gains) <= 0 || d.tooSmall {
		return 1
	}
	losses := make([]float64, len(d.gains))
	for i, gain := range d.gains {
		losses[i] = -gain
	}
	return max(stats.SignFlipDrop(losses, 1), d.pOverGroups)
}

// roundingError is the most by which sums of thirds that are equal on paper differ.
const roundingError = 1e-10

// testSuites gives the blocking metrics of all models and conditions their verdicts, as one family of tests.
func (r *Result) testSuites() {
	var family []*Metric
	var p, pOfGain []float64
	for _, c := range r.Comparisons {
		for _, m := range c.Metrics {
			if m.Blocking {
				family, p, pOfGain = append(family, m), append(p, m.P), append(pOfGain, m.POfGain())
			}
		}
	}
	pOfGain = stats.Holm(pOfGain)
	for i, adjusted := range stats.Holm(p) {
		m, alphaOfEach := family[i], r.Alpha/float64(len(family))
		if m.tooSmall {
			alphaOfEach = 0 // however many cases there were, it would be no regression
		}
		switch m.AdjustedP = &adjusted; {
		case adjusted <= r.Alpha:
			m.Verdict = Regressed
		case pOfGain[i] <= r.Alpha:
			m.Verdict, m.AdjustedPOfGain = Improved, &pOfGain[i]
		case m.worst >= -r.Margin:
			m.Verdict = WithinMargin
		case m.onlyIfDecided: // a suite seldom has conversations enough to rule a drop out
			m.Blocking, m.AdjustedP = false, nil
		case m.pOverGroups > 0 && decideOverCases(m.gains, r.Margin, alphaOfEach):
			m.Verdict, m.NeedsSeeds = Undecided, true
		default:
			m.Verdict, m.CasesNeeded = Undecided, casesNeeded(m.gains, r.Margin, alphaOfEach)
		}
	}
}

// decideOverCases reports whether independent cases with these gains would be within the margin, or show a regression.
func decideOverCases(gains []float64, margin, alpha float64) bool {
	return stats.GaffkeDifference(gains, stats.MarginAlpha).Lower >= -margin || alpha > 0 && stats.SignFlipDrop(gains, 1) <= alpha
}

// casesNeeded is about how many cases it would take to reach either verdict, if the gains went on as they are.
func casesNeeded(gains []float64, margin, alpha float64) int {
	const most = 20_000
	more := slices.Repeat(gains, 1+most/len(gains))
	decides := func(n int) bool { return decideOverCases(more[:n], margin, alpha) }
	for tooFew := len(gains); tooFew < most; tooFew *= 2 {
		if enough := min(2*tooFew, most); decides(enough) {
			return tooFew + 1 + sort.Search(enough-tooFew-1, func(i int) bool { return decides(tooFew + 1 + i) })
		}
	}
	return most
}
