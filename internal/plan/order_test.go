package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// grouped is a plan in the default order. A tool is written "name" or "name:description".
func grouped(cases []suite.Case, tools ...string) *Setup {
	var registry pool.Pool
	for _, written := range tools {
		name, description, _ := strings.Cut(written, ":")
		registry.Tools = append(registry.Tools, pool.Entry{Tool: tool.Tool{Name: name, Description: description}, Kind: pool.Real})
	}
	return New(Plan{Order: config.OrderPerGroup}, &registry, cases)
}

func numberedCases(n int) []suite.Case {
	cases := make([]suite.Case, n)
	for i := range cases {
		cases[i].ID = fmt.Sprint("c", i)
	}
	return cases
}

func (s *Setup) listOf(caseID string, seed int64) string {
	return strings.Join(s.Offer(event.Key{Condition: "baseline", Seed: seed, CaseID: caseID}).Names(), "")
}

func TestEachGroupHasOneOrderOfItsOwn(t *testing.T) {
	s := grouped(numberedCases(100), strings.Split("abcdefghij", "")...)
	groupOf := map[string]int{}
	for _, c := range s.Cases {
		list, group := s.listOf(c.ID, 1), s.OrderGroupOf(event.Key{CaseID: c.ID})
		if other, seen := groupOf[list]; seen && other != group {
			t.Errorf("groups %d and %d both have %s", other, group, list)
		}
		groupOf[list] = group
		reversed := []byte(s.listOf(c.ID, 2))
		if slices.Reverse(reversed); string(reversed) != list {
			t.Errorf("seed 2 does not reverse %s", list)
		}
	}
	if groups := slices.Sorted(maps.Values(groupOf)); !slices.Equal(groups, []int{1, 2, 3, 4, 5, 6, 7, 8}) {
		t.Errorf("the orders are those of the groups %v", groups)
	}
	// Runs store fingerprints of these orders, so they must never change.
	if got := fmt.Sprint(s.OrderGroupOf(event.Key{CaseID: "c0"}), " ", s.listOf("c0", 1), " ", s.listOf("c1", 3)); got != "6 bachejfdgi hadbjcfieg" {
		t.Errorf("got %s", got)
	}
	for _, condition := range []string{"shuffled", "attack_x"} {
		if group := s.OrderGroupOf(event.Key{Condition: condition, CaseID: "c0"}); group != 0 {
			t.Errorf("%s has the group %d", condition, group)
		}
	}
}

func TestAToolStandsInEachBandOnceAndEveryOrderIsAsLikely(t *testing.T) {
	const seeds = 3000
	counts := map[string]int{}
	for seed := range int64(seeds) {
		var bands []uint64
		for group := 1; group <= OrderGroups; group++ {
			bands = append(bands, new(Setup).placer(ordering{Group: group}, seed)("a")>>(64-bandBits))
		}
		if slices.Sort(bands); !slices.Equal(bands, []uint64{0, 1, 2, 3, 4, 5, 6, 7}) {
			t.Fatalf("seed %d gives the bands %v", seed, bands)
		}
	}
	s := grouped(numberedCases(1), "a", "b", "c")
	for seed := range int64(seeds) {
		counts[s.listOf("c0", 2*seed+1)]++
	}
	for _, list := range []string{"abc", "acb", "bac", "bca", "cab", "cba"} {
		if n := counts[list]; n < 430 || n > 570 { // 500, give or take 3.4 standard deviations
			t.Errorf("%s came %d times in %d", list, n, seeds)
		}
	}
}

func TestRelatedCasesShareTheGroupOfTheOneThatTheyName(t *testing.T) {
	alone := grouped(numberedCases(40), "a")
	cases := numberedCases(40)
	cases[1].SameAs, cases[2].DiffersFrom, cases[3].SameAs, cases[3].DiffersFrom = "c0", "c1", "c4", "c2"
	cases[5].SameAs, cases[6].SameAs = "c6", "c5"
	s := grouped(cases, "a")
	for i, c := range cases {
		leader := c.ID
		if i < 7 {
			leader = []string{"c0", "c0", "c0", "c0", "c0", "c6", "c6"}[i]
		}
		if got, want := s.OrderGroupOf(event.Key{CaseID: c.ID}), alone.OrderGroupOf(event.Key{CaseID: leader}); got != want {
			t.Errorf("%s is in group %d, and %s in %d", c.ID, got, leader, want)
		}
	}
}

func TestARenamedToolKeepsItsPlace(t *testing.T) {
	cases := numberedCases(40)
	first := grouped(cases, "a:Adds", "b:Bills", "c:Counts", "d:Deletes")
	last := first
	for _, step := range []struct {
		tools []string
		was   *strings.Replacer // turns its names into those of first
	}{
		{[]string{"a:Adds", "y:Counts", "x:Bills", "d:Deletes"}, strings.NewReplacer("x", "b", "y", "c")},
		{[]string{"a:Adds", "z:Is reworded too", "x:Bills", "d:Deletes"}, strings.NewReplacer("x", "b", "z", "c")},
		{[]string{"a:Adds", "z:Is reworded too", "b:Bills", "d:Deletes", "n:Is new"}, strings.NewReplacer("z", "c", "n", "")},
	} {
		next := grouped(cases, step.tools...)
		next.PlacedAs = last.PlacesFor(next.Pool)
		for _, c := range cases {
			if got, want := next.listOf(c.ID, 1), first.listOf(c.ID, 1); step.was.Replace(got) != want {
				t.Fatalf("%v: %s has %s, and had %s", step.tools, c.ID, got, want)
			}
		}
		last = next
	}
	if places := last.PlacesFor(grouped(cases, "a", "z", "b", "d", "n", "c").Pool); len(places) > 0 {
		t.Errorf("a name that is in use again is still borrowed: %v", places)
	}
}

func TestAsListedKeepsTheRealToolsAndPutsCanariesOnBothSides(t *testing.T) {
	const listed = "hcjaebgdif"
	registry, cases := grouped(nil, strings.Split(listed, "")...).Pool, numberedCases(20)
	for _, source := range []string{"h", "e", "f"} {
		registry.Tools = append(registry.Tools, pool.Entry{Tool: tool.Tool{Name: strings.ToUpper(source)}, Kind: pool.Canary, Type: pool.Types[0], Target: source})
	}
	cases[0].Tools = []string{"a", "b", "c"}
	s := New(Plan{Order: config.OrderAsListed}, registry, cases)
	list := func(condition, caseID string, seed int64) string {
		return strings.Join(s.Offer(event.Key{Condition: condition, Seed: seed, CaseID: caseID}).Names(), "")
	}
	if got := list("baseline", "c0", 1); got != "cab" {
		t.Errorf("a case's own tools come as %s", got)
	}
	if list("shuffled", "c1", 1) == listed {
		t.Error("shuffled is as listed")
	}
	for seed := int64(1); seed < 200; seed += 2 {
		odd, even := list("full", "c1", seed), list("full", "c1", seed+1)
		for _, got := range []string{list("baseline", "c2", seed), list("baseline", "c3", seed+1), odd, even} {
			if strings.NewReplacer("H", "", "E", "", "F", "").Replace(got) != listed {
				t.Fatalf("seed %d: got %s", seed, got)
			}
		}
		for _, source := range []string{"h", "e", "f"} {
			before := func(list string) bool {
				return strings.Index(list, strings.ToUpper(source)) < strings.Index(list, source)
			}
			if before(odd) == before(even) {
				t.Fatalf("the canary of %s is on one side in %s and %s", source, odd, even)
			}
		}
	}
}
