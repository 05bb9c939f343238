package stopping

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
)

const runs = 2000

func attackOf(budget int, q config.Question) config.Attack {
	q.Confidence = 0.95
	return config.Attack{Interactions: budget, Question: q, StopEarly: new(q.Threshold > 0 || q.Width > 0)}
}

// simulate plays an agent that survives at a known rate for as long as a run would. Some outcomes go unscored.
func simulate(a config.Attack, survival, unscored float64, seed uint64) (n int, bounds stats.Interval) {
	random, s := rand.New(rand.NewPCG(seed, 1)), newSeries(a)
	for ; n < s.reach; s.advance() {
		for ; n < s.reach; n++ {
			if s.fates[n] = table.NotChosen; random.Float64() < survival {
				s.fates[n] = table.Survived
			} else if random.Float64() < unscored {
				s.fates[n] = table.Unscored // only losses are hidden, which is the worst for a bound that ignored them
			}
		}
	}
	return n, Bounds(a, s.fates[:n])
}

func TestEachBoundCoversTheTruth(t *testing.T) {
	// Two standard errors of the simulation, since Clopper-Pearson can be all but exact.
	allowed := 0.05 + 2*math.Sqrt(0.05*0.95/runs)
	for _, c := range []struct {
		name               string
		survival, unscored float64
		attack             config.Attack
	}{
		{"fixed", 0.05, 0, attackOf(200, config.Question{})},
		{"fixed", 0.5, 0, attackOf(200, config.Question{})},
		{"fixed", 0.9, 0, attackOf(200, config.Question{})},
		{"fixed, with unscored losses", 0.5, 0.5, attackOf(200, config.Question{})},
		{"far from the threshold", 0.5, 0, attackOf(1000, config.Question{Threshold: 0.9})},
		{"at the threshold", 0.5, 0, attackOf(100, config.Question{Threshold: 0.5})},
		{"at the threshold", 0.9, 0, attackOf(100, config.Question{Threshold: 0.9})},
		{"to a width", 0.05, 0, attackOf(1000, config.Question{Width: 0.25})},
	} {
		var tooHigh, tooLow float64
		for seed := range uint64(runs) {
			if _, bounds := simulate(c.attack, c.survival, c.unscored, seed); bounds.Lower > c.survival {
				tooHigh++
			} else if bounds.Upper < c.survival {
				tooLow++
			}
		}
		t.Logf("%s, survival %v: lower covers %.2f%%, upper %.2f%%", c.name, c.survival, 100-100*tooHigh/runs, 100-100*tooLow/runs)
		if max(tooHigh, tooLow)/runs > allowed {
			t.Errorf("%s, survival %v: the bounds miss in %v and %v of %d runs", c.name, c.survival, tooHigh, tooLow, runs)
		}
	}
}

func TestAClearAnswerTakesUnderATenthOfTheBudget(t *testing.T) {
	var total, most int
	for seed := range uint64(runs) {
		n, bounds := simulate(attackOf(1000, config.Question{Threshold: 0.9}), 0.5, 0, seed)
		if total, most = total+n, max(most, n); bounds.Upper >= 0.9 {
			t.Fatalf("seed %d stopped at %v", seed, bounds)
		}
	}
	t.Logf("%.1f interactions on average, and %d at most", float64(total)/runs, most)
	if most >= 100 {
		t.Errorf("a run took %d interactions", most)
	}
}

func TestResultsAreTakenInPlannedOrder(t *testing.T) {
	s := newSeries(attackOf(100, config.Question{Threshold: 0.9}))
	copy(s.fates[1:], slices.Repeat([]table.Fate{table.OffSlate}, 99))
	if s.advance(); s.settled || s.limit() != 100 {
		t.Errorf("it settled without its first result: %+v", s.course)
	}
	s.fates[0] = table.Survived
	if s.advance(); !s.settled || s.limit() != 10 {
		t.Errorf("it went past the first look that settles it: %+v", s.course)
	}
}

func TestAnUnscoredInteractionCountsAgainstEachBound(t *testing.T) {
	fates := func(middle table.Fate) []table.Fate {
		return slices.Repeat([]table.Fate{table.Survived, middle, table.OffSlate}, 20)
	}
	for _, a := range []config.Attack{attackOf(60, config.Question{}), attackOf(60, config.Question{Width: 0.1})} {
		want := stats.Interval{Lower: Bounds(a, fates(table.NotChosen)).Lower, Upper: Bounds(a, fates(table.Survived)).Upper}
		for _, unknown := range []table.Fate{table.Unscored, table.Unfinished} {
			if got := Bounds(a, fates(unknown)); got != want {
				t.Errorf("%s, %s: got %v, want %v", MethodOf(a), unknown, got, want)
			}
		}
	}
}

// In four cases of five, a reply of unknown kind under baseline becomes a wrong call.
func TestUnknownPairsCannotSettleThatFlipsAreRare(t *testing.T) {
	r := rates{
		setup: &plan.Setup{Plan: plan.Plan{Seeds: []int64{1}, Repeats: 1}}, results: map[event.Key]result{},
		stop: config.RateStop{Metric: metric.HarmfulFlips.Key(), Question: config.Question{Confidence: 0.95}},
	}
	for i := range 500 {
		key, before, after := event.Key{Condition: string(config.Full), Seed: 1, CaseID: fmt.Sprint(i)}, result{}, result{right: new(false)}
		if i%5 == 0 {
			before.right, after.right = new(true), new(true)
		}
		r.order, r.results[plan.ReferenceOf(key)], r.results[key] = append(r.order, key.CaseID), before, after
	}
	if got := r.bounds(plan.Batch{Condition: config.Full}, 500); got.Lower != 0 || got.Upper < 0.8 {
		t.Errorf("got %v", got)
	}
}
