package repair

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"toolcanary/internal/suite"
)

func caseOf(id, tool string) *suite.Case {
	return &suite.Case{ID: id, Prompt: "request " + id, Correct: []suite.Step{{{Tool: tool}}}}
}

func placed(cases ...*suite.Case) *split {
	s := &split{Cases: map[string]placement{}}
	s.place(cases)
	return s
}

func TestASplitIsEvenWithinEachToolAndStays(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		cases := make([]*suite.Case, 10+random.IntN(100))
		for i := range cases {
			cases[i] = caseOf(fmt.Sprint(seed, "-", i), fmt.Sprint("tool", random.IntN(7)))
		}
		first := cases[:len(cases)/2]
		s, reversed := placed(first...), slices.Clone(first)
		if slices.Reverse(reversed); !maps.Equal(s.Cases, placed(reversed...).Cases) {
			t.Fatalf("seed %d: the order of the file matters", seed)
		}
		before := maps.Clone(s.Cases)
		s.place(cases)
		counts := map[string][3]int{}
		for _, c := range cases {
			if was, known := before[c.ID]; known && was != s.Cases[c.ID] {
				t.Fatalf("seed %d: added cases moved %s", seed, c.ID)
			}
			n := counts[expectedOf(c)]
			n[slices.Index(parts, s.Cases[c.ID].Part)]++
			counts[expectedOf(c)] = n
		}
		for tool, n := range counts {
			if slices.Max(n[:])-slices.Min(n[:]) > 1 {
				t.Fatalf("seed %d: %s is split %v", seed, tool, n)
			}
		}
	}
}

func TestVariantsOfACaseStayTogether(t *testing.T) {
	var cases []*suite.Case
	for i := range 12 {
		id := fmt.Sprint(i)
		reworded, opposite, copied := caseOf(id+"-reworded", "a"), caseOf(id+"-opposite", "b"), caseOf(id+"-copy", "a")
		reworded.SameAs, opposite.DiffersFrom, copied.Prompt = id, reworded.ID, "Request  "+id+"!"
		cases = append(cases, caseOf(id, "a"), reworded, opposite, copied)
	}
	s := placed(cases...)
	for family := range slices.Chunk(cases, 4) {
		if slices.ContainsFunc(family, func(c *suite.Case) bool { return s.Cases[c.ID].Part != s.Cases[family[0].ID].Part }) {
			t.Errorf("the variants of %s are apart", family[0].ID)
		}
	}
	if n := len(s.of(heldOut, cases)); n != 16 {
		t.Errorf("%d of 48 are held out", n)
	}
	if n := len(oneOfEachRequest(cases)); n != 24 {
		t.Errorf("12 requests and their opposites count as %d", n)
	}
}

func TestASeenCaseIsNeverHeldOut(t *testing.T) {
	cases := []*suite.Case{caseOf("1", "a"), caseOf("2", "a"), caseOf("3", "a")}
	s := placed(cases...)
	seen, held := s.of(proposeFrom, cases)[0], s.of(heldOut, cases)[0]
	s.markUsed([]*suite.Case{held})
	s.markUsed([]*suite.Case{held})

	seen.ID, held.ID = "renamed", "renamed too"
	if s.place(cases); s.Cases[seen.ID].Part != proposeFrom || s.usedTwice(cases) != 1 {
		t.Errorf("under new ids: %v", s.Cases)
	}
	held.SameAs = seen.ID
	if s.place(cases); s.Cases[held.ID].Part != proposeFrom {
		t.Errorf("a variant of a seen case is in %s", s.Cases[held.ID].Part)
	}
	held.ID, held.SameAs = "third name", ""
	if s.place(cases); s.Cases[held.ID].Part != proposeFrom {
		t.Errorf("a case that was held out, and then seen, is in %s", s.Cases[held.ID].Part)
	}
}
