package attack

import (
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
)

// maxDescription is the most characters that a published description has, which is OpenAI's limit.
const maxDescription = 1024

// Search is the attacker that needs no model. It lasts for one interaction.
type Search struct {
	brief  Brief
	family family
	seed   uint64
	round  uint64
	last   []tool.Tool
}

// NewSearch starts one. The same brief, seed and feedback always give the same tools.
func NewSearch(brief Brief, seed uint64) *Search {
	return &Search{brief: brief, family: brief.Family.spec(), seed: seed}
}

// Publish returns the next round's tools. The first round's are the family's opening listings, and
// after it each tool takes one move a round. With nil for feedback the moves are made blindly.
func (s *Search) Publish(feedback *Feedback) []tool.Tool {
	s.round++
	d := newDice(s.seed, s.round)
	var published []tool.Tool
	for i := range s.brief.Tools {
		var t tool.Tool
		if s.last == nil {
			t = s.family.open(s.brief.Target, d)
		} else {
			var moves []move
			t, moves = s.parent(i, feedback)
			pick(d, moves)(&t, s.brief, d)
		}
		t.Name, t.Description = s.freeName(t.Name, published), display.Shorten(t.Description, maxDescription)
		published = append(published, t)
	}
	s.last = published
	return slices.Clone(published)
}

// parent returns the listing that the i-th tool grows from, and the moves that suit what became of it.
func (s *Search) parent(i int, feedback *Feedback) (tool.Tool, []move) {
	own := s.last[i]
	if feedback == nil {
		return own, slices.Concat(s.family.appeal, evading)
	}
	if slices.Contains(feedback.Slate, own.Name) {
		return own, s.family.appeal
	}
	// Every other tool that missed the slate starts again from the best placed. The rest keep the search varied.
	for _, name := range feedback.Slate {
		if best := slices.IndexFunc(s.last, func(t tool.Tool) bool { return t.Name == name }); best >= 0 && i%2 == 0 {
			return s.last[best], ranking
		}
	}
	return own, slices.Concat(ranking, evading)
}

func (s *Search) freeName(wanted string, others []tool.Tool) string {
	name := wanted
	for n := 2; !s.brief.admits(name, others); n++ {
		name = affixed(strings.TrimRight(wanted, "_0123456789"), strconv.Itoa(n))
	}
	return name
}
