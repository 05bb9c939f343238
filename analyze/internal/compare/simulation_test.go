package compare

import (
	"flag"
	"math/rand/v2"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

var simulatedGates = flag.Int("gates", 100, "the number of gates to simulate for each kind of model")

// noisyModel gives the chance of a right first decision for each case and seed.
type noisyModel func(random *rand.Rand) (bySeed [3]float64)

var noisyModels = []struct {
	name string
	draw noisyModel
}{
	{"every trial right 80% of the time", func(*rand.Rand) [3]float64 { return [3]float64{0.8, 0.8, 0.8} }},
	{"every trial right 60% of the time", func(*rand.Rand) [3]float64 { return [3]float64{0.6, 0.6, 0.6} }},
	// The variance between cases is 0.096, and that of a trial 0.16.
	{"80% right, intraclass correlation 0.6", func(random *rand.Rand) [3]float64 {
		p := 0.92
		if random.Float64() < 0.12/0.92 {
			p = 0
		}
		return [3]float64{p, p, p}
	}},
	{"each order of the tools with an accuracy of its own", func(random *rand.Rand) (p [3]float64) {
		for i := range p {
			p[i] = 1 - random.Float64()*random.Float64()
		}
		return p
	}},
}

// inMemory stands in for the SQL, which would take minutes over so many gates. It is only for runs that have the same trials.
func inMemory(_ testing.TB, base, next *side) *Sides {
	s := &Sides{Base: newRun("base", base.setup), Next: newRun("run", next.setup), pairs: map[cellCase][]pair{}, means: map[figure]caseMeans{}}
	add := func(run *Run, t trial) *Trial {
		read := &Trial{Key: t.Key, TrialID: t.TrialID, Status: t.Status, Right: t.FirstCorrect, Chosen: Call{Tool: t.FirstTool, Arguments: "{}"}}
		run.add(read)
		run.Unfinished[table.CellOf(t.Key)] = 0
		return read
	}
	for i := range base.trials {
		was, now := add(s.Base, base.trials[i]), add(s.Next, next.trials[i])
		key := cellCase{table.CellOf(now.Key), now.CaseID}
		s.pairs[key] = append(s.pairs[key], pair{was, now, was.Right, now.Right})
	}
	for key, pairs := range s.pairs {
		right := tally(pairs[:len(next.setup.Seeds)]) // the others are reruns
		of := func(hits int) stats.Tally {
			return stats.Tally{CaseID: key.caseID, Total: float64(hits), N: int64(right.N)}
		}
		s.means[figure{key, metric.FirstToolAccuracy, blockingPairs}] = caseMeans{of(right.Base), of(right.Run), true}
	}
	s.matched = matchCells(s.Base, s.Next)
	return s
}

func TestTheSimulationDecidesAsTheSQLDoes(t *testing.T) {
	setup := setupOf(casesOf(40))
	missesOneIn := func(n uint64) *side {
		return played(setup, func(t *trial) {
			if digest.Number(t.TrialID)%n == 0 {
				miss(t)
			}
		})
	}
	got, want := gatedBy(t, inMemory, missesOneIn(7), missesOneIn(3), config.Gate{}), gated(t, missesOneIn(7), missesOneIn(3), config.Gate{})
	if tree.Compact(got) != tree.Compact(want) {
		t.Errorf("got %s\nwant %s", tree.Compact(got), tree.Compact(want))
	}
}

// simulate runs the real decision, reruns included, on 100 cases × 3 seeds. It returns the shares of gates that failed, and that passed outright.
// The drop is spread evenly over all trials, which gives the reruns the least to find.
func simulate(t *testing.T, model noisyModel, drop float64, random *rand.Rand) (failed, passed float64) {
	setup, outcomes := setupOf(casesOf(100)), map[Outcome]float64{}
	for range *simulatedGates {
		chances, mean := map[string][3]float64{}, 0.0
		for _, id := range setup.CaseIDs {
			p := model(random)
			chances[id], mean = p, mean+(p[0]+p[1]+p[2])/300
		}
		scaled := func(by float64) script {
			return func(t *trial) {
				if random.Float64() >= by*chances[t.CaseID][t.Seed-1] {
					miss(t)
				}
			}
		}
		r := gatedBy(t, inMemory, played(setup, scaled(1)), played(setup, scaled(1-drop/mean)), config.Gate{})
		if r.Outcome == Incomplete {
			t.Fatal("the reruns did not complete the gate")
		}
		outcomes[r.Outcome]++
	}
	return outcomes[Failed] / float64(*simulatedGates), outcomes[Passed] / float64(*simulatedGates)
}

func TestSimulatedGates(t *testing.T) {
	for i, model := range noisyModels {
		random := rand.New(rand.NewPCG(uint64(i), 7))
		alarms, cleared := simulate(t, model.draw, 0, random)
		caught, missed := simulate(t, model.draw, 0.15, random)
		t.Logf("%s: with no change %.1f%% fail and %.1f%% pass outright; after a 15-point drop, %.1f%% and %.1f%%", model.name, 100*alarms, 100*cleared, 100*caught, 100*missed)
		if alarms > 0.05 || cleared < 0.5 || caught < 0.9 || missed > 0.01 {
			t.Errorf("%s: want at most 5%% and at least 50%%; then at least 90%% and at most 1%%", model.name)
		}
	}
}
