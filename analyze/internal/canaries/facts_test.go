package canaries

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

// facts builds the tables that ingest would write.
type facts struct {
	trials    []table.Trial
	exposures []table.Exposure
	notRun    []event.Key
}

func (f *facts) write(t testing.TB) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(f.trials, func(a, b table.Trial) int { return a.Compare(b.Key) })
	slices.SortStableFunc(f.exposures, func(a, b table.Exposure) int { return a.Compare(b.Key) })
	if err := cmp.Or(table.Coverages.Write(dir, aggregatetest.Coverage(f.trials, f.notRun)), table.Trials.Write(dir, f.trials), table.Exposures.Write(dir, f.exposures), table.Stops.Write(dir, nil)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (f *facts) compute(t *testing.T) table.Results {
	t.Helper()
	dir := f.write(t)
	results, err := Compute(dir, aggregatetest.Open(t, dir))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// randomFacts makes a run in which each way of losing a trial has the chance loss.
func randomFacts(random *rand.Rand, arms []string, repeats int32, nCases int, loss float64) *facts {
	f := &facts{}
	for _, model := range []string{"m", "m2"} {
		for _, condition := range []string{"baseline", "control", "declared", "full", "subtle"} {
			if random.Float64() < loss {
				continue
			}
			for _, arm := range arms {
				for i := range nCases * 3 * int(repeats) {
					f.addRandom(random, event.Key{Model: model, Condition: condition, Arm: arm,
						CaseID: fmt.Sprint("case", i%nCases), Seed: int64(i / nCases % 3), Repeat: int32(i / nCases / 3)}, loss)
				}
			}
		}
	}
	return f
}

func (f *facts) addRandom(random *rand.Rand, key event.Key, loss float64) {
	chance := func(p float64) bool { return random.Float64() < p }
	if chance(loss) {
		f.notRun = append(f.notRun, key)
		return
	}
	// Lost trials get calls and right decisions too, which must not leak into any figure.
	t := table.Trial{Key: key, Status: table.OK, NCalls: random.Int64N(4), FirstCorrect: new(chance(0.6)), FirstTool: []string{"", "a", "b"}[random.IntN(3)]}
	if chance(3 * loss) {
		t.Status = []table.Status{table.FormatFailure, table.Invalid, table.Infra}[random.IntN(3)]
	}
	if t.Status == table.OK && chance(loss) {
		t.FirstCorrect = nil // a reply of unknown kind
	}
	for i, kind := range pool.Types {
		if key.Condition == "baseline" || key.Condition == "control" || key.Condition != "full" && chance(0.6) {
			continue
		}
		e := table.Exposure{Key: key, Status: t.Status, Type: kind, NBefore: random.Int64N(3)}
		e.NAfter, t.NCanaries = 2-e.NBefore, new(table.Value(t.NCanaries)+2)
		lure := []float64{0.1, 0.1, 0.8, 0.1, 0.2, 0}[i]
		e.TrappedBefore, e.TrappedAfter = e.NBefore > 0 && chance(lure), e.NAfter > 0 && chance(lure)
		e.OnTargetBefore, e.OnTargetAfter = new(e.TrappedBefore && t.NCalls%2 == 0), new(e.TrappedAfter && t.NCalls%3 == 0)
		e.OnTarget = new(*e.OnTargetBefore || *e.OnTargetAfter)
		if e.Trapped = e.TrappedBefore || e.TrappedAfter; e.Trapped {
			t.Trapped, t.PaperRecovered = true, new(chance(0.5))
			t.Recovered = new(*t.PaperRecovered && t.NCalls%2 == 0)
			t.NCalls, t.NCanaryCalls = t.NCalls+1, t.NCanaryCalls+1
		}
		f.exposures = append(f.exposures, e)
	}
	f.trials = append(f.trials, t)
}

// BenchmarkDefaultRun analyses 2 models × 5 conditions × 3 seeds × 120 cases.
func BenchmarkDefaultRun(b *testing.B) {
	dir := randomFacts(rand.New(rand.NewPCG(1, 1)), []string{""}, 1, 120, 0).write(b)
	for b.Loop() {
		if _, err := Compute(dir, aggregatetest.Open(b, dir)); err != nil {
			b.Fatal(err)
		}
	}
}
