package trend

import (
	"strings"
	"testing"

	"toolcanary/internal/ledger"
)

func TestAServerThatWasAlwaysBrokenIsNotedEachNight(t *testing.T) {
	for silent, want := range map[int]bool{50: false, 51: true} {
		s := newSweep("m")
		for night := range 2 {
			s.play(hits(ledger.NoCall, silent, 100))
			if strings.Contains(strings.Join(s.notes, " "), "no-call rate is above") != want {
				t.Errorf("%d silent cases, night %d: %q", silent, night, s.notes)
			}
		}
	}
}
