package stopping

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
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
		if r.stop.Measures(batch.Condition) && batch.Arm != config.ControlCase {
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

// bounds is the sequence over the first n cases.
func (r *rates) bounds(batch plan.Batch, n int) stats.Interval {
	return r.sample(batch, n).Bounds(stats.Sequence, r.stop.Alpha())
}

// sample is what the SQL macro aggregate.case_means gives, to the last bit. It is written again
// here because execute and ingest have no DuckDB, and TestEarlyStoppingAgreesWithTheSQL holds the two together.
func (r *rates) sample(batch plan.Batch, n int) (sample stats.Sample) {
	seeds := slices.Sorted(slices.Values(r.setup.Seeds))
	for _, id := range r.order[:n] {
		tally := stats.Tally{CaseID: id, OrderGroup: int64(r.setup.OrderGroupOf(event.Key{CaseID: id}))}
		for _, seed := range seeds {
			for repeat := range int32(r.setup.Repeats) {
				r.count(&tally, event.Key{Condition: string(batch.Condition), Arm: string(batch.Arm), Seed: seed, CaseID: id, Repeat: repeat})
			}
		}
		if tally.N+tally.Unknown > 0 {
			sample = append(sample, tally)
		}
	}
	return sample
}

// count adds a trial to its case's tally, as csr.sql, harmful_flips.sql and helpful_flips.sql in queries/metric define it.
func (r *rates) count(tally *stats.Tally, key event.Key) {
	after, finished := r.results[key]
	before, paired := r.results[plan.ReferenceOf(key)]
	switch name := r.stop.Metric.Name(); {
	case name == metric.CSR:
		if after.exposed {
			tally.Total, tally.N = tally.Total+after.canaryShare, tally.N+1
		}
	case !finished || !paired:
	case before.right == nil || after.right == nil:
		tally.Unknown++
	default:
		tally.N++
		if *before.right != *after.right && *before.right == (name == metric.HarmfulFlips) {
			tally.Total++
		}
	}
}
