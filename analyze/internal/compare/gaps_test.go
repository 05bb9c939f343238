package compare

import (
	"slices"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
)

func drafts(n int) []suite.Case {
	cases := casesOf(n)
	for i := range cases {
		cases[i].Draft = true
	}
	return cases
}

func unscored(t *trial) { t.FirstCorrect = nil }

func TestDraftsBlockWhereNoOtherCaseDoes(t *testing.T) {
	withReviewed := append(drafts(20), casesOf(21)[20])
	for name, test := range map[string]struct {
		before, after []suite.Case
		want          Outcome
	}{
		"only drafts":                  {drafts(20), drafts(20), Failed},
		"the change adds a first case": {drafts(20), withReviewed, Failed},
		"the base has a reviewed case": {withReviewed, withReviewed, Open},
	} {
		r := gated(t, played(setupOf(test.before), perfect), played(setupOf(test.after), missing("c020")), config.Gate{})
		if r.Outcome != test.want || r.DraftsBlock != (test.want == Failed) {
			t.Errorf("%s: %s, and drafts block: %v", name, r.Outcome, r.DraftsBlock)
		}
	}
}

func TestADraftsTrialKeepsItsOwnDoubt(t *testing.T) {
	run := newRun("run", setupOf(drafts(1)))
	c := run.Setup.Case("c000")
	c.Neutral = suite.Refs{{Tool: "look"}}
	look, right := Call{Turn: 1, Tool: "look", ResultSource: event.FromSchema}, Call{Turn: 1, Tool: "right", ResultSource: event.FromSchema}
	late := Call{Turn: 2, Tool: "right", AfterMadeUp: true}
	for _, test := range []struct {
		calls []Call
		want  table.Advisory
	}{{[]Call{right}, ""}, {[]Call{look, late}, table.AfterMadeUpResult}, {[]Call{look}, table.AfterMadeUpResult}, {nil, ""}} {
		var read Trial
		if run.readCalls(&read, test.calls, c); read.Doubt != test.want {
			t.Errorf("%+v: got %q", test, read.Doubt)
		}
	}
}

func TestAModelThatWasNotTestedFails(t *testing.T) {
	for name, spoil := range map[string]script{
		"made-up results":        func(t *trial) { t.Doubt = table.AfterMadeUpResult },
		"unreviewed distractors": func(t *trial) { t.Doubt = table.UnreviewedDistractor },
		"no verdicts":            unscored,
		"unreadable replies":     unreadable,
	} {
		// Neither the other model, nor an observational case, nor a new one makes up for it.
		cases := casesOf(62)
		cases[60].Observational = true
		before, after := setupOf(cases[:61]), setupOf(cases)
		before.Models = append(before.Models, config.Model{Name: "second"})
		after.Models = before.Models
		play := func(t *trial) {
			if t.Model == "second" && t.CaseID < "c060" {
				spoil(t)
			}
		}
		r := gated(t, played(before, play), played(after, play), config.Gate{})
		if r.Status() != 1 || len(r.UntestedCases) != 1 || r.UntestedCases[0].Model.Name != "second" || len(r.UntestedCases[0].Cases) != 60 {
			t.Errorf("%s: %s, with %+v", name, r.Outcome, r.UntestedCases)
		}
	}
}

func TestAChangeCannotPutCasesOutOfReach(t *testing.T) {
	// The cases before that one go on from a made-up result, and are then played by the script.
	lookingUp := func(id string, then script) script {
		return func(t *trial) {
			if t.CaseID < id {
				t.Doubt = table.AfterMadeUpResult
				then(t)
			}
		}
	}
	for name, test := range map[string]struct {
		before, after           script
		failsGate, failsCompare bool
	}{
		"one case, which goes wrong":   {perfect, lookingUp("c001", miss), true, false},
		"most cases":                   {perfect, lookingUp("c011", perfect), true, true},
		"some cases, which stay right": {perfect, lookingUp("c010", perfect), false, false},
		"the base looked up too":       {lookingUp("c015", perfect), lookingUp("c015", miss), false, false},
	} {
		base, next := played(setupOf(casesOf(20)), test.before), played(setupOf(casesOf(20)), test.after)
		if r := compared(t, base, next, Options{}); (r.Outcome == Failed) != test.failsCompare {
			t.Errorf("%s: compare gives %s", name, r.Outcome)
		}
		if r := gated(t, base, next, config.Gate{}); (r.Outcome == Failed) != test.failsGate {
			t.Errorf("%s: gate gives %s", name, r.Outcome)
		}
	}
}

func TestUncheckedToolsLeaveAPassUndecided(t *testing.T) {
	base, next := played(setupOf(casesOf(100)), perfect), played(setupOf(casesOf(100)), perfect)
	if r := compared(t, base, next, Options{Strict: true, Notes: []string{"tools.json is unchecked"}}); r.Outcome != Open || r.Status() != 1 {
		t.Errorf("got %s", r.Outcome)
	}
}

func TestABaselineAloneCannotPassForModelsWithNoBase(t *testing.T) {
	bm25 := config.Model{Name: "bm25", Baseline: config.BM25}
	before, after := setupOf(casesOf(100)), setupOf(casesOf(100))
	before.Models, after.Models = []config.Model{bm25}, []config.Model{bm25, {Name: "new"}}
	if r := gated(t, played(before, perfect), played(after, perfect), config.Gate{}); r.Outcome != Failed {
		t.Errorf("got %s", r.Outcome)
	}
}

func TestAnUnscoredTrialIsNeitherRightNorWrong(t *testing.T) {
	r := gated(t, played(setupOf(casesOf(100)), perfect), played(setupOf(casesOf(102)), func(t *trial) {
		if t.CaseID < "c010" || t.CaseID == "c100" || t.Seed == 2 {
			unscored(t)
		}
	}), config.Gate{})
	c := r.Comparisons[0]
	if m := c.Metrics[0]; r.Outcome != Passed || m.NCases != 90 || m.Run != 1 {
		t.Errorf("%s, with %+v", r.Outcome, m)
	}
	if c.NUnscored != 11*3+91 || c.NUnscoredInBase != 0 || len(r.UntestedCases[0].Cases) != 11 {
		t.Errorf("%d unscored, and %+v untested", c.NUnscored, r.UntestedCases)
	}
	if slices.ContainsFunc(c.Cases, func(one *Case) bool { return one.Flip != nil }) || c.NewCases[0].Accuracy != 1 {
		t.Errorf("a flip, or new cases at %v", c.NewCases[0].Accuracy)
	}
}

func TestAnAnswerThatCannotBeCheckedIsNoFailure(t *testing.T) {
	setup := setupOf(casesOf(3))
	succeeds := func(t *trial) { t.Success = new(true) }
	c := compared(t, played(setup, succeeds), played(setup, func(t *trial) {
		if succeeds(t); t.CaseID == "c000" {
			t.Status, t.Success, t.Unchecked = table.FormatFailure, nil, table.MetMadeUpResult
		}
	}), Options{}).Comparisons[0]
	if m := c.Metrics[len(c.Metrics)-1]; m.Name != metric.TaskSuccess || m.NCases != 2 || m.Run != 1 {
		t.Errorf("got %+v", m)
	}
	if c.NUnknownSuccess != 3 || c.NUnknownSuccessInBase != 0 {
		t.Errorf("%d unknown before, %d now", c.NUnknownSuccessInBase, c.NUnknownSuccess)
	}
}

func TestCSRLeavesOutTrialsThatMetNoCanary(t *testing.T) {
	setup := setupOf(casesOf(4))
	setup.Conditions = []config.Condition{config.Full}
	run := played(setup, func(t *trial) {
		if t.NCalls = 1; t.CaseID == "c000" {
			t.NCanaries, t.NCanaryCalls = new(int64(6)), 1
		}
	})
	metrics := compared(t, run, run, Options{}).Comparisons[0].Metrics
	if m := metrics[len(metrics)-1]; m.Name != metric.CSR || m.NCases != 1 || m.Run != 1 {
		t.Errorf("got %+v", m)
	}
}

func TestASignificantGainIsImproved(t *testing.T) {
	setup := setupOf(casesOf(100))
	// All of n cases gain by chance once in 2^n times: 1/32 is under 0.05, and 1/16 over.
	for mended, want := range map[string]Verdict{"c004": WithinMargin, "c005": Improved} {
		r := compared(t, played(setup, missing(mended)), played(setup, perfect), Options{Strict: true})
		if m := r.Comparisons[0].Metrics[0]; m.Verdict != want || r.Outcome != Passed || want == Improved && *m.AdjustedPOfGain != 1.0/32 {
			t.Errorf("mending those before %s: %s, with %+v", mended, r.Outcome, m)
		}
	}
}

func TestNewToolsThatNoCaseCoversAreNamed(t *testing.T) {
	cases := casesOf(3)
	cases[1].Forbidden, cases[2].Correct = suite.Refs{{Tool: "barred"}}, []suite.Step{{{Tool: "needed"}}}
	r := compared(t, played(setupOf(cases[:2], "old"), perfect), played(setupOf(cases, "old", "barred", "needed", "idle"), perfect), Options{})
	if !slices.Equal(r.UncoveredTools, []string{"barred", "idle"}) {
		t.Errorf("got %v", r.UncoveredTools)
	}
}

func TestAConditionWithNoCaseIsNamed(t *testing.T) {
	setup := setupOf(casesOf(100))
	run := played(setup, perfect)
	setup.Conditions = append(setup.Conditions, "premature")
	if r := compared(t, run, run, Options{}); r.Outcome != Passed || !slices.Equal(r.UntestedConditions, []config.Condition{"premature"}) {
		t.Errorf("%s, with %v untested", r.Outcome, r.UntestedConditions)
	}
}

func TestOtherRulesForMadeUpResultsAreAChange(t *testing.T) {
	before, after := setupOf(casesOf(1)), setupOf(casesOf(1))
	before.MadeUpRules, after.MadeUpRules = 0, 1
	if got := SharedChanges(before, after); !slices.Equal(got, []Change{{SettingChanged, "the rules for made-up results (made_up_rules)", "0", "1"}}) {
		t.Errorf("got %v", got)
	}
	before.Models = nil
	if got := SharedChanges(before, after); len(got) > 0 {
		t.Errorf("against a run of logs, got %v", got)
	}
}

func TestNewInstructionsOfTheServerAreAChange(t *testing.T) {
	before, after := setupOf(casesOf(1)), setupOf(casesOf(1))
	after.Instructions = "Search first."
	if got := SharedChanges(before, after); !slices.Equal(got, []Change{{SettingChanged, "the server's instructions", "", "Search first."}}) {
		t.Errorf("got %v", got)
	}
}
