package trend

import (
	"maps"
	"strings"
	"testing"

	"toolcanary/internal/stats/metric"
)

func TestAnOpenAlertHidesNoFurtherRise(t *testing.T) {
	s := newSweep("m")
	if got := s.story(metric.CSR, 0, 0, 20, 22, 20, 70, 70, 20, 70); got != "..AhhAhhh" {
		t.Fatalf("got %s", got)
	}
	said := Message(&s.book, s.book.RaisedOn(s.book.Nights[5]))
	if len(s.book.Open()) != 1 || !strings.Contains(said, "from 20.0% to 70.0%") || !strings.Contains(said, "from 0% to 70.0%") {
		t.Errorf("%d alerts are open, and the second says:\n%s", len(s.book.Open()), said)
	}
}

// A night with no readable call has an accuracy, and no CSR.
func TestAnOpenAlertHidesNoFigureThatItsNightLacked(t *testing.T) {
	for trapped, want := range map[int]int{30: 0, 80: 1} {
		s := newSweep("m")
		working := func(trapped int) Means {
			means := hits(metric.CSR, trapped, 100)
			maps.Copy(means, hits(metric.FirstToolAccuracy, 100-trapped, 100))
			return means
		}
		s.play(working(30))
		s.play(hits(metric.FirstToolAccuracy, 0, 100))
		if first, second := s.play(working(trapped)), s.play(working(trapped)); len(first) != want || len(second) != 0 {
			t.Errorf("back with a CSR of %d%%, it raised %d alerts and then %d", trapped, len(first), len(second))
		}
	}
}
