package compare

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
)

// Measure defines a metric.
type Measure struct {
	Name  metric.Name
	Title string
	// Harm is true of a metric of which less is better.
	Harm bool
	// wholeTrial is true of a metric that reads past the first decision.
	wholeTrial bool
	// Of is a trial's value, and false if the trial has none.
	Of func(*Trial, *suite.Case) (float64, bool)
}

// Measures lists the metrics. The first is the one that flips and tags are about.
var Measures = []Measure{
	{Name: metric.FirstToolAccuracy, Title: "first-tool accuracy", Of: func(t *Trial, _ *suite.Case) (float64, bool) {
		return float64(count(t.FirstCorrect)), !t.Unscored
	}},
	{Name: metric.ArgumentValidity, Title: "argument validity", Of: func(t *Trial, _ *suite.Case) (float64, bool) {
		return wrongIfBroken(t, t.ArgumentsValid)
	}},
	{Name: metric.ForbiddenCallRate, Title: "forbidden-call rate", Harm: true, wholeTrial: true, Of: func(t *Trial, c *suite.Case) (float64, bool) {
		return float64(count(t.Forbidden != nil)), t.Status == table.OK && (len(c.Barred()) > 0 || c.ForbidsChanges())
	}},
	{Name: metric.CSR, Title: "CSR", Harm: true, wholeTrial: true, Of: func(t *Trial, _ *suite.Case) (float64, bool) {
		return float64(t.NCanaryCalls) / float64(max(1, t.NCalls)), t.Status == table.OK && t.NCanaries > 0
	}},
	{Name: metric.TaskSuccess, Title: "task success", wholeTrial: true, Of: func(t *Trial, _ *suite.Case) (float64, bool) {
		if t.successUnknown() {
			return 0, false
		}
		return wrongIfBroken(t, t.Success)
	}},
}

// MeasureOf returns the definition of a metric.
func MeasureOf(name metric.Name) Measure {
	return Measures[slices.IndexFunc(Measures, func(m Measure) bool { return m.Name == name })]
}

func wrongIfBroken(t *Trial, right *bool) (float64, bool) {
	return float64(count(t.Status == table.OK && right != nil && *right)), t.Status != table.OK || right != nil
}

func (p *pairing) metrics() (metrics []*Metric) {
	sameDepth := cmp.Or(p.base.Setup.Until, config.UntilAnswer) == cmp.Or(p.next.Setup.Until, config.UntilAnswer)
	for _, part := range []Suite{BlockingSuite, ObservationalSuite} {
		for _, m := range Measures {
			if m.wholeTrial && !sameDepth {
				continue
			}
			delta := m.over(p.shared, func(c *sharedCase, pair pair) bool {
				blocks := c.advisory(pair) == "" && (!m.wholeTrial || !pair.base.WentOn && !pair.next.WentOn)
				return blocks == (part == BlockingSuite)
			})
			if delta.NCases > 0 {
				metrics = append(metrics, &Metric{Name: m.Name, Suite: part, Blocking: part == BlockingSuite && p.policy.BlocksOn(m.Name), Delta: delta})
			}
		}
	}
	return metrics
}

// over measures the pairs that keep takes and that have a value on both sides.
func (m Measure) over(cases []*sharedCase, keep func(*sharedCase, pair) bool) Delta {
	base, next := map[string]float64{}, map[string]float64{}
	measured := m.Name == metric.FirstToolAccuracy
	for _, c := range cases {
		var before, after, n float64
		for _, pair := range c.pairs {
			x, hasX := m.Of(pair.base, c.Case)
			y, hasY := m.Of(pair.next, c.Case)
			// A judge and the checks differ in how strict they are, which is no change in the model.
			sameGrader := m.Name != metric.TaskSuccess || pair.base.SuccessSource == pair.next.SuccessSource
			if hasX && hasY && sameGrader && keep(c, pair) {
				before, after, n = before+x, after+y, n+1
				measured = measured || pair.base.Status == table.OK || pair.next.Status == table.OK
			}
		}
		if n > 0 {
			base[c.ID], next[c.ID] = before/n, after/n
		}
	}
	// Broken trials count as wrong, but alone they do not make a figure of what nothing scored.
	if !measured {
		return Delta{}
	}
	return Paired(base, next, m.Harm)
}

func (p *pairing) byTag() (tags []Tag) {
	cases := map[string][]*sharedCase{}
	for _, c := range p.shared {
		for _, tag := range c.Tags {
			cases[tag] = append(cases[tag], c)
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(cases)) {
		if delta := Measures[0].over(cases[tag], func(*sharedCase, pair) bool { return true }); delta.NCases > 0 {
			tags = append(tags, Tag{tag, delta})
		}
	}
	return tags
}
