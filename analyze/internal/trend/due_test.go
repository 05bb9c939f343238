package trend

import (
	"math"
	"slices"
	"testing"
	"time"

	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/stats/metric"
)

func reached(done int64) map[string]nights.Progress {
	return map[string]nights.Progress{"m": {Done: done, Left: 100 - done}}
}

func TestAResumedNightSpendsAlphaOnce(t *testing.T) {
	night, spent, tests := new(nights.Night), 0.0, map[string]int{}
	for _, done := range []int64{0, 10, 10, 60, 100, 100} {
		progress := reached(done)
		progress["whole"] = nights.Progress{Done: 100}
		due := Advance(night, progress, false)
		// The models that are due form one family, in which each has an equal part.
		for _, model := range due {
			spent += model.share / float64(len(due))
			tests[model.Name]++
		}
	}
	if math.Abs(spent-1) > roundingError || tests["whole"] != 1 || tests["m"] != 3 {
		t.Errorf("%v of alpha was spent, on these tests: %v", spent, tests)
	}
}

func TestAResumedNightAlertsOnceWhereverTheChangeLies(t *testing.T) {
	for _, first := range []int{2, 50} { // two cases are too few to show it
		s := newSweep("m")
		s.story(metric.CSR, 0, 0)
		night := s.book.Add(time.Unix(0, 0))
		s.judge(night, reached(int64(first)), hits(metric.CSR, first, first))
		s.judge(night, reached(100), hits(metric.CSR, 100, 100))
		worse := slices.DeleteFunc(slices.Clone(s.book.Alerts), func(a *nights.Alert) bool { return a.Kind != nights.Worse })
		if len(worse) != 1 || !slices.Equal(night.Held, []string{"m"}) {
			t.Errorf("stopped after %d cases: %d alerts, and the night is held for %v", first, len(worse), night.Held)
		}
	}
}

func TestAResumedNightIsOneCalmNight(t *testing.T) {
	s := newSweep("m")
	s.story(metric.CSR, 0, 0, 50)
	night := s.book.Add(time.Unix(0, 0))
	for _, step := range []struct{ done, calm int }{{60, 0}, {95, 1}, {99, 1}, {100, 1}} {
		s.judge(night, reached(int64(step.done)), hits(metric.CSR, 0, step.done))
		if calm := s.book.Alerts[0].Calm; calm != step.calm {
			t.Errorf("after %d cases it has been calm for %d nights", step.done, calm)
		}
	}
}

func TestAnAlertLapsesWithItsReference(t *testing.T) {
	s := newSweep("m")
	s.story(metric.CSR, 0, 30)
	s.book.Nights[0].Lost = true
	if got := s.story(metric.CSR, 30, 30, 90); got != ".A..A" || s.book.Alerts[0].Closed != nights.Lapsed {
		t.Errorf("got %s, and the first alert is closed as %q", got, s.book.Alerts[0].Closed)
	}
}
