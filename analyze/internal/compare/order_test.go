package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
)

func inOrder(order config.Order, cases []suite.Case, tools ...string) *plan.Setup {
	setup := setupOf(cases, tools...)
	setup.Order = order
	return setup
}

func TestRunsInOtherOrdersAreRefused(t *testing.T) {
	base, otherSeeds := inOrder(config.OrderPerSeed, casesOf(10)), inOrder(config.OrderPerSeed, casesOf(10))
	otherSeeds.Seeds = []int64{7, 8}
	for want, next := range map[string]*plan.Setup{
		"Set order: per_seed in the config": inOrder(config.OrderPerGroup, casesOf(10)),
		"Run it with seeds: [1,2,3]":        otherSeeds,
	} {
		if _, err := loaded(t, played(base, perfect), played(next, perfect)).Compare(Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACaseInOtherOrdersIsLeftOut(t *testing.T) {
	linked := casesOf(10)
	linked[1].SameAs = "c005"
	base, next := played(inOrder(config.OrderPerGroup, casesOf(10)), perfect), played(inOrder(config.OrderPerGroup, linked), missing("c003"))
	for i, one := range next.trials {
		if one.CaseID == "c002" { // as if an earlier plan had run it
			next.trials[i].Seed += 10
		}
	}
	c := compared(t, base, next, Options{}).Comparisons[0]
	if !slices.Equal(c.LeftOut.OtherOrders, []string{"c001", "c002"}) || c.NPairs != 24 {
		t.Errorf("%d pairs, and left out: %+v", c.NPairs, c.LeftOut)
	}
}

// byPosition plays a model whose chance of being right depends only on the list that it is offered.
func byPosition(setup *plan.Setup, random *rand.Rand, chance func(offered []string) float64) *side {
	return played(setup, func(t *trial) {
		if random.Float64() >= chance(setup.Offer(t.Key).Names()) {
			miss(t)
		}
	})
}

func TestSimulatedChangesOfTools(t *testing.T) {
	before := func(offered []string, prefix string) bool {
		return slices.ContainsFunc(offered[:slices.Index(offered, "right")], func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	firstLookAlike := func(offered []string) float64 { return float64(count(!before(offered, "alike"))) }
	likesEarlyTools := func(offered []string) float64 { // 75% on average, in a list of any length
		return 0.95 - 0.4*float64(slices.Index(offered, "right"))/float64(len(offered)-1)
	}
	needsFirstHalf := func(offered []string) float64 { return float64(count(slices.Index(offered, "right") < len(offered)/2)) }
	takenWhenFirst := func(offered []string) float64 { return 0.9 - 0.3*float64(count(before(offered, "added"))) }
	for _, test := range []struct {
		name, base, next string
		chance           func([]string) float64
		order            config.Order
		isGate           bool
		least, most      float64
	}{
		{"a look-alike is renamed", "alike", "alike_renamed", firstLookAlike, config.OrderPerGroup, true, 0, 0.05},
		{"a look-alike is renamed", "alike", "alike_renamed", firstLookAlike, config.OrderPerGroup, false, 0, 0.05},
		{"a look-alike is renamed", "alike", "alike_renamed", firstLookAlike, config.OrderPerSeed, false, 0.1, 1},
		{"a harmless tool is added", "a b", "a b added", likesEarlyTools, config.OrderPerGroup, true, 0, 0.05},
		{"a harmless tool is added", "a b", "a b added", likesEarlyTools, config.OrderPerGroup, false, 0, 0.05},
		// Fresh repeats keep their order, so they confirm the cases that lose by it, though as many gain.
		{"harmless tools shift the list", "a b c", "a b c added more", needsFirstHalf, config.OrderPerGroup, true, 0.1, 0.6},
		{"harmless tools shift the list", "a b c", "a b c added more", needsFirstHalf, config.OrderPerGroup, false, 0, 0.05},
		{"an added tool costs 15 points", "a b", "a b added", takenWhenFirst, config.OrderPerGroup, true, 0.85, 1},
		{"an added tool costs 15 points", "a b", "a b added", takenWhenFirst, config.OrderPerGroup, false, 0.85, 1},
	} {
		t.Run(fmt.Sprintf("%s, %s, gate %t", test.name, test.order, test.isGate), func(t *testing.T) {
			random, gates, failed := rand.New(rand.NewPCG(3, 4)), int64(*simulatedGates/4), 0
			for i := range gates {
				base, next := inOrder(test.order, casesOf(100), strings.Fields(test.base)...), inOrder(test.order, casesOf(100), strings.Fields(test.next)...)
				base.Seeds = []int64{4*i + 1, 4*i + 2, 4*i + 3}
				if next.Seeds = base.Seeds; test.isGate {
					base.PlacedAs = next.PlacesFor(base.Pool)
				}
				was, now := byPosition(base, random, test.chance), byPosition(next, random, test.chance)
				if test.isGate {
					failed += count(gatedBy(t, inMemory, was, now, config.Gate{}).Outcome == Failed)
				} else {
					failed += count(decided(t, inMemory(t, was, now), Options{}).Outcome == Failed)
				}
			}
			share := float64(failed) / float64(gates)
			t.Logf("%.1f%% failed", 100*share)
			if share < test.least || share > test.most {
				t.Errorf("want %v to %v", test.least, test.most)
			}
		})
	}
}

func TestAChangeThatDependsOnTheOrderAsksForSeeds(t *testing.T) {
	base, next := inOrder(config.OrderPerGroup, casesOf(200)), inOrder(config.OrderPerGroup, casesOf(200), "added")
	r := compared(t, played(base, perfect), played(next, func(t *trial) {
		if next.OrderGroupOf(t.Key) == 1 {
			miss(t)
		}
	}), Options{})
	if m := r.Comparisons[0].Metrics[0]; m.Verdict != Undecided || !m.NeedsSeeds || m.CasesNeeded != 0 {
		t.Errorf("got %+v", m)
	}
}
