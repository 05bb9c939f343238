package score

import "slices"

// matching gives steps a call each. One call may fit several steps, so it is a bipartite matching.
type matching struct {
	fits   func(step, call int) bool
	stepOf []int // of each call, or -1
}

func newMatching(nCalls int, fits func(step, call int) bool) matching {
	return matching{fits, slices.Repeat([]int{-1}, nCalls)}
}

// place reports whether the step can have a call too. Steps that were placed before keep one, though perhaps another.
func (m matching) place(step int) bool { return m.reassign(step, make([]bool, len(m.stepOf))) }

func (m matching) reassign(step int, tried []bool) bool {
	for call, holder := range m.stepOf {
		if !tried[call] && m.fits(step, call) {
			if tried[call] = true; holder < 0 || m.reassign(holder, tried) {
				m.stepOf[call] = step
				return true
			}
		}
	}
	return false
}
