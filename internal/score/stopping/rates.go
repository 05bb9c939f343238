package stopping

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// rates stops all of a model's conditions at one case, when each has settled the question, so that every pair stays whole.
type rates struct {
	course
	setup   *plan.Setup
	stop    config.RateStop
	batches []plan.Batch // those that the question is about
	order   []string     // the cases, as the intervals take them
	places  map[string]int
	left    []int // the unfinished trials of each case
	results map[event.Key]result
}

// result is what the rates need of a finished trial.
type result struct {
	exposed     bool // it is ok, and offered a canary
	right       *bool
	canaryShare float64
}

func newRates(setup *plan.Setup) *rates {
	r := &rates{setup: setup, stop: *setup.Stop, places: map[string]int{}, results: map[event.Key]result{}}
	trials := setup.TrialsByCase()
	r.order = stats.SortedCases(trials)
	for i, id := range r.order {
		r.places[id], r.left = i, append(r.left, trials[id])
	}
	for batch := range setup.TrialsByBatch() {
		if r.stop.Metric.Measures(batch.Condition) && batch.Arm != config.ControlCase {
			r.batches = append(r.batches, batch)
		}
	}
	r.course = newCourse(len(r.order))
	return r
}

func (r *rates) add(t table.Trial) {
	key := t.Key
	key.Model = ""
	r.left[r.places[key.CaseID]]--
	r.results[key] = result{
		exposed: t.Status == table.OK && table.Value(t.NCanaries) > 0, right: t.FirstCorrect,
		canaryShare: float64(t.NCanaryCalls) / float64(max(t.NCalls, 1)),
	}
}

func (r *rates) advance() {
	r.course.advance(
		func(n int) bool { return slices.Max(r.left[:n]) == 0 },
		func(n int) bool {
			return !slices.ContainsFunc(r.batches, func(batch plan.Batch) bool { return Answer(r.stop.Question, r.bounds(batch, n)) == table.Open })
		})
}

// bounds is the sequence over the means of those of the first n cases that have a trial that counts.
// It holds whether all the pairs with an unknown verdict are flips, or none is.
func (r *rates) bounds(batch plan.Batch, n int) stats.Interval {
	low, high := r.means(batch, n, 0), r.means(batch, n, 1)
	bounds := stats.Sequence(low, r.stop.Alpha())
	if !slices.Equal(low, high) {
		bounds.Upper = stats.Sequence(high, r.stop.Alpha()).Upper
	}
	return bounds
}

func (r *rates) means(batch plan.Batch, n int, ifUnknown float64) (means []float64) {
	for _, id := range r.order[:n] {
		var values []float64
		for _, seed := range slices.Sorted(slices.Values(r.setup.Seeds)) {
			for repeat := range int32(r.setup.Repeats) {
				if value, counts := r.value(event.Key{Condition: string(batch.Condition), Arm: string(batch.Arm), Seed: seed, CaseID: id, Repeat: repeat}, ifUnknown); counts {
					values = append(values, value)
				}
			}
		}
		if values != nil {
			means = append(means, stats.Mean(values))
		}
	}
	return means
}

func (r *rates) value(key event.Key, ifUnknown float64) (value float64, counts bool) {
	after, finished := r.results[key]
	if r.stop.Metric == config.CSR {
		return after.canaryShare, after.exposed
	}
	before, paired := r.results[plan.ReferenceOf(key)]
	if before.right == nil || after.right == nil {
		return ifUnknown, finished && paired
	}
	if *before.right != *after.right && *before.right == (r.stop.Metric == config.HarmfulFlips) {
		value = 1
	}
	return value, true
}
