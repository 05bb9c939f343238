package intent

import "testing"

func TestACueMatchesWhatItsPatternDoes(t *testing.T) {
	cues := []cue{courtesy, nicety, offer, choice, request, blocked, decline, barred, hedge, retry, needsFact, addressed, listed, rhetorical, filler}
	tried, spared := 0, 0
	for _, name := range []string{"tuning.yaml", "held_out.yaml"} {
		for _, replies := range readLabelled(t, name) {
			for _, reply := range replies {
				for _, s := range sentences(reply) {
					for _, c := range cues {
						switch met := c().needs.metBy(s); {
						case c().pattern.MatchString(s) && !met:
							t.Errorf("%q matches %s, and lacks what that was thought to need", s, c().pattern)
						case met:
							tried++
						default:
							spared++
						}
					}
				}
			}
		}
	}
	if spared <= tried {
		t.Errorf("the pattern was spared %d times, and tried %d", spared, tried)
	}
}
