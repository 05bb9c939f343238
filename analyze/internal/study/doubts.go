package study

import (
	"cmp"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

const (
	mixedSources = "mixed"

	noTrial   = "No trial counts."
	noSuccess = "No trial's success is known."
	noTrap    = "No trial was trapped."
)

func joinSources(a, b string) string {
	switch {
	case a == "" || a == b:
		return b
	case b == "":
		return a
	}
	return mixedSources
}

func gradingOf(cells ...*cell) (g table.Graded) {
	for _, c := range cells {
		g.Source = joinSources(g.Source, c.source)
	}
	return g
}

// lossWarning speaks of a figure that rests on these cells' ok trials, or for success on their graded ones.
func lossWarning(measure metric.Key, cells ...*cell) string {
	var planned, counted int64
	for _, c := range cells {
		planned += c.NPlanned
		switch {
		case measure == success:
			counted += c.measures[measure].Trials()
		case offersCanaries(c.Cell):
			counted += c.measures[csr].Trials()
		default:
			counted += c.NOK
		}
	}
	if counted == 0 {
		return ""
	}
	lost, what := planned-counted, cmp.Or(display.When(measure == success, "whose success is unknown"), "left out")
	return display.Sentences(
		display.When(estimate.TooMany(lost, planned), "Trials %s: %d of %d (%s).", what, lost, planned, page.Percent(estimate.Share(lost, planned))),
		display.When(measure == success && gradingOf(cells...).Source == mixedSources, "Some trials were graded by the judge and some by answer checks."))
}

// jointWarning speaks of a figure that needs a trial to be both ok and graded.
func jointWarning(cells ...*cell) string {
	return display.Sentences(lossWarning(csr, cells...), lossWarning(success, cells...))
}

// whyNo says why no trial has the measure.
func whyNo(measure metric.Key) string {
	switch measure {
	case success:
		return noSuccess
	case csr, trapped, untrapped:
		return noTrial
	case recovery, paperRecovery:
		return noTrap
	}
	return "No trial that counts offered this type."
}

// doubtsOf is for a rate of the measure over these cells.
func doubtsOf(rate *float64, measure metric.Key, cells ...*cell) table.Doubts {
	return table.Doubts{Undefined: display.When(rate == nil, "%s", whyNo(measure)), Warning: lossWarning(measure, cells...)}
}
