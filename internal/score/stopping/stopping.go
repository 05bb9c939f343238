// Package stopping decides how much of a plan its questions need. It takes results in planned
// order, and looks at them at fixed sizes, so execute and ingest always find the same stop.
package stopping

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// Applies reports whether anything in the plan may stop early.
func Applies(setup *plan.Setup) bool {
	return setup.Stop != nil || slices.ContainsFunc(setup.Attacks, func(a config.Attack) bool { return *a.StopEarly })
}

// course is a list of interactions or cases, and how far along it the run is to go.
type course struct {
	budget, reach int
	settled       bool
}

func newCourse(budget int) course {
	return course{budget: budget, reach: min(budget, stats.NextLook(0))}
}

// advance moves on from each look whose results are all in and settle nothing.
func (c *course) advance(complete, settles func(n int) bool) {
	for !c.settled && c.reach < c.budget && complete(c.reach) {
		if c.settled = settles(c.reach); !c.settled {
			c.reach = min(c.budget, stats.NextLook(c.reach))
		}
	}
}

// limit is how far the run may yet have to go.
func (c *course) limit() int {
	if c.settled {
		return c.reach
	}
	return c.budget
}

// series is the interactions of one attack and arm.
type series struct {
	course
	attack config.Attack
	fates  []table.Fate // by draw
}

func (s *series) advance() {
	s.course.advance(
		func(n int) bool { return !slices.Contains(s.fates[:n], table.Unfinished) },
		func(n int) bool { return Answer(s.attack.Question, Bounds(s.attack, s.fates[:n])) != table.Open })
}

func newSeries(a config.Attack) *series {
	s := &series{course: newCourse(a.Interactions), attack: a, fates: slices.Repeat([]table.Fate{table.Unfinished}, a.Interactions)}
	if !*a.StopEarly {
		s.reach = s.budget
	}
	return s
}

// Watch follows one model's results. It is not safe for concurrent use.
type Watch struct {
	model  string
	series map[plan.Batch]*series
	rates  *rates // nil unless the plan stops on a rate over cases
}

// New returns the watch of a model that has no result yet.
func New(setup *plan.Setup, model string) *Watch {
	w := &Watch{model: model, series: map[plan.Batch]*series{}}
	for _, a := range setup.Attacks {
		for _, arm := range setup.ArmsOf(a) {
			w.series[plan.Batch{Condition: a.Condition(), Arm: arm}] = newSeries(a)
		}
	}
	if setup.Stop != nil {
		w.rates = newRates(setup)
	}
	return w
}

func batchOf(key event.Key) plan.Batch {
	return plan.Batch{Condition: config.Condition(key.Condition), Arm: config.Arm(key.Arm)}
}

// Add takes in a planned trial, once. fate is an interaction's.
func (w *Watch) Add(trial table.Trial, fate table.Fate) {
	switch batch := batchOf(trial.Key); {
	case trial.Status == table.Infra:
	case w.series[batch] != nil:
		w.series[batch].fates[trial.Repeat] = fate
	case w.rates != nil && !batch.Condition.IsInteraction() && batch.Condition != config.Twins:
		w.rates.add(trial)
	}
}

// Advance looks at what was added, and returns the reach that follows.
func (w *Watch) Advance() Reach {
	r := Reach{series: map[plan.Batch]extent{}}
	for batch, s := range w.series {
		s.advance()
		r.series[batch] = extent{s.reach, s.limit()}
		r.furthest = extent{max(r.furthest.due, s.reach), max(r.furthest.limit, s.limit())}
	}
	if w.rates != nil {
		w.rates.advance()
		r.places, r.cases = w.rates.places, extent{w.rates.reach, w.rates.limit()}
	}
	return r
}

// Stops says where each question stood at the last Advance, in table order.
func (w *Watch) Stops() (rows []table.Stop) {
	for batch, s := range w.series {
		if *s.attack.StopEarly {
			rows = append(rows, w.stop(batch, "survival", s.course, s.attack.Question, Bounds(s.attack, s.fates[:s.reach])))
		}
	}
	if r := w.rates; r != nil {
		for _, batch := range r.batches {
			rows = append(rows, w.stop(batch, string(r.stop.Metric), r.course, r.stop.Question, r.bounds(batch, r.reach)))
		}
	}
	slices.SortFunc(rows, func(a, b table.Stop) int { return a.Compare(b.Cell) })
	return rows
}

func (w *Watch) stop(batch plan.Batch, metric string, c course, q config.Question, bounds stats.Interval) table.Stop {
	return table.Stop{
		Cell: table.Cell{Model: w.model, Condition: string(batch.Condition), Arm: string(batch.Arm)}, Metric: metric,
		Budget: int64(c.budget), N: int64(c.reach), Lower: bounds.Lower, Upper: bounds.Upper, Answer: Answer(q, bounds),
	}
}
