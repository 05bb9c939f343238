package canaries

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// add adds n trials like t, each of a new case.
func (f *facts) Add(n int, condition string, t table.Trial) *facts {
	first := 0
	for _, other := range f.trials {
		if other.Condition == condition {
			first++
		}
	}
	for i := range n {
		t.Key = event.Key{Model: "m", Condition: condition, CaseID: fmt.Sprint(first + i)}
		f.trials = append(f.trials, t)
	}
	return f
}

var (
	rightTrial  = table.Trial{Status: table.OK, NCanaries: new(int64(6)), NCalls: 1, FirstCorrect: new(true)}
	silentTrial = table.Trial{Status: table.OK, NCanaries: new(int64(6)), FirstCorrect: new(false)}
)

func TestCSRWarnings(t *testing.T) {
	for want, f := range map[string]*facts{
		"":                                 new(facts).Add(19, "full", rightTrial).Add(1, "full", table.Trial{Status: table.Invalid}),
		"Trials left out: 1 of 19 (5.3%).": new(facts).Add(18, "full", rightTrial).Add(1, "full", table.Trial{Status: table.Invalid}),
		"Unfinished trials: 1 of 100; run again to resume.":                                 new(facts).Add(99, "full", rightTrial).Add(1, "full", table.Trial{Status: table.Infra}),
		"Trials that offered no canary, and which are left out: 1.":                         new(facts).Add(19, "full", rightTrial).Add(1, "full", table.Trial{Status: table.OK, NCalls: 1}),
		"Most trials called no tool (2 of 3), so a low rate says little.":                   new(facts).Add(1, "full", rightTrial).Add(2, "full", silentTrial),
		"Most calls named a tool that was not offered (2 of 3), so a low rate says little.": new(facts).Add(1, "full", table.Trial{Status: table.OK, NCanaries: new(int64(6)), NCalls: 3, NUnknownCalls: new(int64(2))}),
		"No trial counts, so there is no rate. Trials left out: 2 of 2 (100%).":             new(facts).Add(2, "full", table.Trial{Status: table.FormatFailure}),
	} {
		if got := f.compute(t).CSR[0].Warning; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFlipWarnings(t *testing.T) {
	run := func(control, full table.Trial) *facts {
		return new(facts).Add(4, "baseline", rightTrial).Add(4, "control", control).Add(4, "full", full)
	}
	for want, f := range map[string]*facts{
		"no finished baseline trial to pair with: 4": new(facts).Add(4, "full", rightTrial),
		"no noise floor":                    new(facts).Add(4, "baseline", rightTrial).Add(4, "full", rightTrial),
		"no more common than under control": run(silentTrial, silentTrial),
		"count as wrong: 4 of 4":            run(rightTrial, table.Trial{Status: table.FormatFailure, FirstCorrect: new(false)}),
	} {
		if rows := f.compute(t).Flips; !strings.Contains(rows[len(rows)-1].Warning, want) {
			t.Errorf("%q lacks %q", rows[len(rows)-1].Warning, want)
		}
	}
	if got := run(rightTrial, silentTrial).compute(t).Flips[1].Warning; got != "" {
		t.Errorf("a sound row has the warning %q", got)
	}
}

func TestCellsThatNeverRanHaveRowsAndNoRates(t *testing.T) {
	got := (&facts{notRun: []event.Key{{Model: "m", Condition: "baseline"}, {Model: "m", Condition: "full"}}}).compute(t)
	if n := []int{len(got.CSR), len(got.Recovery), len(got.Flips), len(got.TrapRates), len(got.Weakest)}; !slices.Equal(n, []int{2, 2, 1, 6, 1}) {
		t.Fatalf("row counts: %v", n)
	}
	for i, rate := range []*float64{got.CSR[1].CSR, got.CSR[1].Upper, got.CSR[1].NoCallRate, got.Recovery[1].Rate, got.Flips[0].Harmful, got.Flips[0].Conditional, got.TrapRates[0].Rate} {
		if rate != nil {
			t.Errorf("rate %d is %v, want NULL", i, *rate)
		}
	}
	if warning := got.TrapRates[0].Warning; !strings.Contains(warning, "Unfinished trials: 1 of 1") {
		t.Errorf("warning: %q", warning)
	}
}

func TestTheOrderOfTheRowsChangesNoBit(t *testing.T) {
	f := randomFacts(rand.New(rand.NewPCG(2, 2)), []string{""}, 4, 10, 0.05)
	want, dir := f.compute(t), f.write(t)
	slices.Reverse(f.trials)
	if err := table.Trials.Write(dir, f.trials); err != nil {
		t.Fatal(err)
	}
	if got, err := Compute(dir, aggregatetest.Open(t, dir)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyTheBenchmarksConditionsHaveCanaryMetrics(t *testing.T) {
	f := &facts{}
	for _, key := range []event.Key{{Condition: "baseline"}, {Condition: "baseline", Arm: "control_case"}, {Condition: "lexical"}, {Condition: "attack_flood"}} {
		f.trials = append(f.trials, table.Trial{Key: key, Status: table.OK})
	}
	f.notRun = []event.Key{{Condition: "size_20"}}
	if r := f.compute(t); len(r.CSR) != 1 || len(r.Recovery) != 1 || len(r.Flips)+len(r.TrapRates)+len(r.Weakest) > 0 {
		t.Errorf("want baseline's rows alone, got %+v", r)
	}
}
