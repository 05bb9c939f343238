package trend

import (
	"maps"
	"testing"

	"toolcanary/internal/stats/metric"
)

// silent has 100 cases. The first so many get no call, and the first few are right.
func silent(many, right int) Means {
	means := hits(metric.NoCallRate, many, 100)
	maps.Copy(means, hits(metric.FirstToolAccuracy, right, 100))
	return means
}

func TestAServerThatIsBrokenFromItsFirstNightAlertsOnce(t *testing.T) {
	for _, c := range []struct {
		name   string
		night  Means
		alerts int
	}{
		{"half the cases get no call", silent(50, 0), 0},
		{"most get none", silent(51, 0), 1},
		{"most are right to get none", silent(90, 80), 0},
	} {
		s := newSweep("m")
		if first, second := s.play(c.night), s.play(c.night); len(first) != c.alerts || len(second) != 0 {
			t.Errorf("%s: %d alerts on the first night, and %d on the second", c.name, len(first), len(second))
		}
	}
}

func TestNightsOfABrokenServerAreNoReferenceUnlessAccepted(t *testing.T) {
	mended, accepted := newSweep("m"), newSweep("m")
	for _, night := range []Means{silent(100, 0), silent(0, 70), silent(0, 70), silent(0, 70)} {
		mended.play(night)
	}
	if reference := mended.book.ReferenceOf("m", nil); len(mended.book.Open()) != 0 || len(reference) != 1 || reference[0] != mended.book.Nights[3] {
		t.Errorf("once it is mended, %d alerts are open and the reference is %v", len(mended.book.Open()), reference)
	}
	accepted.play(silent(100, 0))
	accepted.book.Accept("m", accepted.book.Nights[0])
	if alerts := accepted.play(silent(100, 0)); len(alerts) != 0 {
		t.Errorf("an accepted state alerted again: %+v", alerts[0])
	}
}
