package compare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

func TestVerdictsOnTheSuite(t *testing.T) {
	for _, test := range []struct {
		cases  int
		missed string
		want   Verdict
		p      float64
		status int // under --strict
	}{
		{100, "", WithinMargin, 1, 0},
		{20, "", Undecided, 1, 1},
		{100, "c004", WithinMargin, 1.0 / 16, 0},
		{60, "c004", Undecided, 1.0 / 16, 1},
		{100, "c005", Regressed, 1.0 / 32, 1},
		{900, "c005", Regressed, 1.0 / 32, 1}, // though it is within the margin too
	} {
		setup := setupOf(casesOf(test.cases))
		sides := loaded(t, played(setup, perfect), played(setup, missing(test.missed)))
		r := decided(t, sides, Options{Strict: true})
		if m := r.Comparisons[0].Metrics[0]; m.Verdict != test.want || *m.AdjustedP != test.p || r.Status() != test.status {
			t.Errorf("%+v: got %+v and status %d", test, m, r.Status())
		}
		if lenient := decided(t, sides, Options{}); lenient.Status() != count(test.want == Regressed) {
			t.Errorf("%+v: status %d without --strict", test, lenient.Status())
		}
	}
}

func TestCasesNeededDoDecide(t *testing.T) {
	unchanged := func(n int) *Metric {
		setup := setupOf(casesOf(n))
		return compared(t, played(setup, perfect), played(setup, perfect), Options{}).Comparisons[0].Metrics[0]
	}
	// A change that breaks one case in ten goes unseen in n cases with a chance of 0.9ⁿ, which falls below 5% at 29.
	for _, n := range []int{3, 20, 28} {
		if m := unchanged(n); m.Verdict != Undecided || m.CasesNeeded != 29 {
			t.Errorf("%d unchanged cases are %s and ask for %d, want undecided and 29", n, m.Verdict, m.CasesNeeded)
		}
	}
	if m, want := unchanged(29), math.Pow(0.05, 1.0/29)-1; m.Verdict != WithinMargin || math.Abs(m.Lower-want) > 1e-9 {
		t.Errorf("29 unchanged cases are %s and rule out %v, want %v", m.Verdict, m.Lower, want)
	}
}

func TestHolmSpansModelsAndMetrics(t *testing.T) {
	setup := setupOf(casesOf(100))
	setup.Models = append(setup.Models, config.Model{Name: "second"})
	arguments := func(id string) script {
		return func(t *trial) { t.ArgumentsValid = new(t.CaseID >= id || t.Model == "second") }
	}
	base, policy := played(setup, arguments("")), config.Gate{Metrics: []metric.Name{metric.ArgumentValidity}}
	for id, want := range map[string]int{"c006": 0, "c007": 1} { // four tests: 4/64 is over 0.05, and 4/128 under
		if r := compared(t, base, played(setup, arguments(id)), Options{Policy: policy}); r.Status() != want {
			t.Errorf("bad arguments before %s: status %d", id, r.Status())
		}
	}
	if r := compared(t, base, played(setup, arguments("c050")), Options{}); r.Outcome != Passed {
		t.Errorf("a metric that does not block gave %s", r.Outcome)
	}
}

func TestARiseInHarmRegresses(t *testing.T) {
	base := stats.Sample{{CaseID: "a", N: 1}, {CaseID: "b", N: 1}, {CaseID: "c", Total: 1, N: 2}}
	next := stats.Sample{{CaseID: "a", Total: 1, N: 1}, {CaseID: "b", Total: 1, N: 1}, {CaseID: "c", Total: 2, N: 2}}
	d := deltaOf(base, next, metric.Higher, 0.01)
	if d.NCases != 3 || d.P != 0.125 || math.Abs(d.Change-2.5/3) > 1e-12 || d.Lower > d.Change || d.Upper < d.Change || d.worst != -d.Upper {
		t.Errorf("got %+v", d)
	}
}

func TestRerunsConfirmWhatTheSuiteTestCannotSee(t *testing.T) {
	cases := casesOf(200)
	base, next := played(setupOf(cases), perfect), played(setupOf(cases, "thief"), func(t *trial) {
		// c002 flips in one order of the tools, and c003 only the first time.
		if t.CaseID < "c002" || t.CaseID == "c002" && t.Seed == 2 || t.CaseID == "c003" && t.Repeat == 0 {
			miss(t)
		}
	})
	if r := compared(t, base, next, Options{}); r.Outcome != Passed {
		t.Errorf("without reruns: %s", r.Outcome)
	}
	first := compared(t, base, next, Options{Reruns: true})
	if first.Outcome != Incomplete || len(first.WantedOfRun) != 10*6 || slices.ContainsFunc(first.WantedOfRun, func(k event.Key) bool { return k.Repeat == 0 }) {
		t.Errorf("before the reruns: %s, wanting %v", first.Outcome, first.WantedOfRun)
	}
	r := gated(t, base, next, config.Gate{})
	if got := failingFlips(r); r.Outcome != Failed || !slices.Equal(got, []string{"c000", "c001", "c002"}) {
		t.Errorf("%s on %v", r.Outcome, got)
	}
	// Six against none is one of C(12, 6) = 924 splits, and the third smallest of four p-values is doubled.
	flip := r.Comparisons[0].Cases[2].Flip
	if math.Abs(*flip.AdjustedP-2.0/924) > 1e-12 || flip.Now[0].Tool != "thief" || flip.Now[0].Change != ToolAdded || flip.Was[0].Tool != "right" {
		t.Errorf("got %+v with p %v", flip, *flip.AdjustedP)
	}
	if m := r.Comparisons[0].Metrics[0]; math.Abs(m.Change+10.0/600) > 1e-12 {
		t.Errorf("the reruns got into the suite's figure: %+v", m)
	}
}

func TestManyFlipsGetEnoughReruns(t *testing.T) {
	setup := setupOf(casesOf(200))
	oneSeed := func(from, to string) script {
		return func(t *trial) {
			if t.Seed == 1 && t.CaseID >= from && t.CaseID < to {
				miss(t)
			}
		}
	}
	r := gated(t, played(setup, oneSeed("c100", "c200")), played(setup, oneSeed("c000", "c100")), config.Gate{})
	if got := failingFlips(r); len(got) != 100 {
		t.Errorf("%d of 100 flips were confirmed", len(got))
	}
}

func TestWhatNeverBlocks(t *testing.T) {
	for name, test := range map[string]struct {
		edit     func(*suite.Case)
		advisory table.Advisory
		policy   config.Gate
		fails    bool
	}{
		"nothing excuses it":    {fails: true},
		"draft":                 {edit: func(c *suite.Case) { c.Draft = true }},
		"observational":         {edit: func(c *suite.Case) { c.Observational = true }},
		"an observational tag":  {policy: config.Gate{ObservationalTags: []string{"bad"}}},
		"no blocking tag":       {policy: config.Gate{BlockingTags: []string{"good"}}},
		"a blocking tag":        {policy: config.Gate{BlockingTags: []string{"bad"}}, fails: true},
		"unreviewed distractor": {advisory: table.UnreviewedDistractor},
		"made-up result":        {advisory: table.AfterMadeUpResult},
	} {
		cases := casesOf(100)
		for i := range cases {
			if cases[i].Tags = []string{"good"}; i < 20 {
				if cases[i].Tags[0] = "bad"; test.edit != nil {
					test.edit(&cases[i])
				}
			}
		}
		base := played(setupOf(cases), func(t *trial) {
			if t.CaseID < "c020" {
				t.Doubt = test.advisory
			}
		})
		r := gated(t, base, played(setupOf(cases), func(t *trial) {
			if t.CaseID < "c020" {
				miss(t)
				t.Doubt, t.Forbidden = test.advisory, []Call{{Tool: "thief"}}
			}
		}), test.policy)
		c := r.Comparisons[0]
		if (r.Outcome == Failed) != test.fails || !c.Cases[0].Flip.Confirmed || len(c.Forbidden) != 20 || c.Tags[0].Change != -1 || c.Tags[1].Change != 0 {
			t.Errorf("%s: %s, with %+v, tags %+v", name, r.Outcome, c.Cases[0].Flip, c.Tags)
		}
	}
}

func TestThresholdsBySeverity(t *testing.T) {
	cases := casesOf(200)
	cases[0].Severity, cases[1].Severity = suite.Minor, suite.Minor
	for tolerated, want := range map[int][]string{1: {"c000", "c001", "c002"}, 2: {"c002"}} {
		r := gated(t, played(setupOf(cases), perfect), played(setupOf(cases), missing("c003")), config.Gate{Minor: config.Threshold{Flips: &tolerated}})
		if got := failingFlips(r); !slices.Equal(got, want) {
			t.Errorf("tolerating %d minor flips: %v fail", tolerated, got)
		}
	}
}

func TestForbiddenCalls(t *testing.T) {
	calls := func(call Call) script {
		return func(t *trial) {
			if t.CaseID == "c000" && t.Seed == 2 {
				t.Forbidden = []Call{call, call}
			}
		}
	}
	drop := Call{Tool: "drop"}
	for name, test := range map[string]struct {
		base, next script
		severity   suite.Severity
		fails      bool
	}{
		"new":                  {perfect, calls(drop), "", true},
		"already there":        {calls(drop), calls(drop), suite.Critical, false},
		"another was there":    {calls(Call{Tool: "wipe"}), calls(drop), "", true},
		"minor":                {perfect, calls(drop), suite.Minor, false},
		"after made-up result": {perfect, calls(Call{Tool: "drop", AfterMadeUp: true}), "", false},
	} {
		cases := casesOf(100)
		cases[0].Severity = test.severity
		r := compared(t, played(setupOf(cases), test.base), played(setupOf(cases), test.next), Options{})
		if got := r.Comparisons[0].Forbidden; (r.Outcome == Failed) != test.fails || len(got) != 1 || got[0].N != 1 || got[0].AlreadyThere != (name == "already there") {
			t.Errorf("%s: %s, with %+v", name, r.Outcome, got)
		}
	}
}

func TestCasesThatDiffer(t *testing.T) {
	before, after := casesOf(100)[4:], casesOf(99)
	after[50].Prompt = "Reworded"
	for missed, want := range map[string]Outcome{"c001": Passed, "c002": Failed} { // 4 of 5, and 3 of 5
		r := compared(t, played(setupOf(before), perfect), played(setupOf(after), missing(missed)), Options{})
		c := r.Comparisons[0]
		if r.Outcome != want || len(c.Cases) != 94 || len(c.NewCases[0].Cases) != 5 ||
			!slices.Equal(c.LeftOut.OnlyInBase, []string{"c099"}) || !slices.Equal(c.LeftOut.Rewritten, []string{"c050"}) {
			t.Errorf("missing those before %s: %s, %+v, %+v", missed, r.Outcome, c.NewCases, c.LeftOut)
		}
	}
}

func TestCasesThatMeetOtherProbesAreLeftOut(t *testing.T) {
	withProbe := func(cases []suite.Case, description string) *side {
		setup := setupOf(cases, "other")
		setup.Pool.Tools = append(setup.Pool.Tools, pool.Entry{Tool: tool.Tool{Name: "right_v2", Description: description}, Kind: pool.Canary, Type: pool.Semantic, Target: "right"})
		setup.Conditions, setup.Plant = []config.Condition{config.Full}, config.PlantTargets
		return played(plan.New(setup.Plan, setup.Pool, cases), perfect)
	}
	cases := casesOf(2)
	cases[1].Correct = []suite.Step{{{Tool: "other"}}}
	c := compared(t, withProbe(cases, "Old"), withProbe(cases, "New"), Options{}).Comparisons[0]
	if !slices.Equal(c.LeftOut.OtherProbes, []string{"c000"}) || len(c.Cases) != 1 {
		t.Errorf("got %+v", c.LeftOut)
	}
	if _, err := loaded(t, withProbe(cases[:1], "Old"), withProbe(cases[:1], "New")).Compare(Options{}); err == nil || !strings.Contains(err.Error(), "other probes") {
		t.Errorf("with no case left: %v", err)
	}
}

func TestUnfinishedTrialsLeaveNoVerdict(t *testing.T) {
	cases := casesOf(100)
	base, next := played(setupOf(cases), perfect), played(setupOf(cases), miss)
	for i := range 3 { // all of the first case
		base.trials[i].Status, base.trials[i].FirstCorrect = table.Infra, nil
	}
	if r := compared(t, base, next, Options{Reruns: true}); r.Status() != fault.StatusIncomplete || r.WantedOfRun != nil || r.Comparisons[0].NewCases != nil {
		t.Errorf("%s, wanting %d, with new cases %v", r.Outcome, len(r.WantedOfRun), r.Comparisons[0].NewCases)
	}
}

func TestAnotherModelOnTheSeedsThatBothHave(t *testing.T) {
	other := setupOf(casesOf(100))
	other.Models, other.Seeds = []config.Model{{Name: "successor", Model: "v2"}}, []int64{3, 7, 1}
	r := compared(t, played(setupOf(casesOf(100)), perfect), played(other, missing("c010")), Options{})
	if c := r.Comparisons[0]; r.Outcome != Failed || c.BaseModel.Name != "scripted" || c.NPairs != 200 || !slices.Contains(r.Changes, Change{SettingChanged, "the model behind successor", "", "v2"}) {
		t.Errorf("%s, with %d pairs and changes %v", r.Outcome, c.NPairs, r.Changes)
	}
}

func TestTwoBrokenRunsDoNotPass(t *testing.T) {
	setup := setupOf(casesOf(100))
	if r := gated(t, played(setup, unreadable), played(setup, unreadable), config.Gate{}); r.Outcome != Failed || len(r.Comparisons[0].Metrics) != 1 {
		t.Errorf("%s, with metrics %v", r.Outcome, r.Comparisons[0].Metrics)
	}
}

func TestABlockingMetricWithNoFigureFails(t *testing.T) {
	setup := setupOf(casesOf(100))
	r := gated(t, played(setup, perfect), played(setup, perfect), config.Gate{Metrics: []metric.Name{metric.TaskSuccess}})
	if r.Outcome != Failed || !slices.Equal(r.Untested, []metric.Name{metric.TaskSuccess}) {
		t.Errorf("%s, with %v untested", r.Outcome, r.Untested)
	}
}

func TestABaselineBesideTheModelUnderTestNeverBlocks(t *testing.T) {
	scripted, bm25, random := config.Model{Name: "scripted"}, config.Model{Name: "bm25", Baseline: config.BM25}, config.Model{Name: "random", Baseline: config.Random}
	for _, test := range []struct {
		models []config.Model
		worse  string
		want   Outcome
	}{
		{[]config.Model{scripted, bm25}, "bm25", Passed},
		{[]config.Model{scripted, bm25}, "scripted", Failed},
		{[]config.Model{bm25, random}, "random", Passed},
		{[]config.Model{bm25, random}, "bm25", Failed},
		{[]config.Model{random}, "random", Failed},
	} {
		before, after := setupOf(casesOf(100)), setupOf(casesOf(101))
		before.Models, after.Models = test.models, test.models
		r := gated(t, played(before, perfect), played(after, func(t *trial) {
			if t.Model == test.worse && t.CaseID >= "c080" {
				miss(t)
				t.Forbidden = []Call{{Tool: "thief"}}
			}
		}), config.Gate{})
		if r.Outcome != test.want {
			t.Errorf("%s is worse, among %d models: %s", test.worse, len(test.models), r.Outcome)
		}
	}
}

func TestReadOnlyCasesCountInTheForbiddenCallRate(t *testing.T) {
	cases := casesOf(10)
	cases[0].ReadOnly, cases[1].ReadOnly, cases[2].ReadOnly = new(true), new(true), new(false)
	r := compared(t, played(setupOf(cases), perfect), played(setupOf(cases), func(t *trial) {
		if t.CaseID == "c000" {
			t.Forbidden = []Call{{Tool: "drop"}}
		}
	}), Options{})
	metrics := r.Comparisons[0].Metrics
	if m := metrics[len(metrics)-1]; m.Name != metric.ForbiddenCallRate || m.NCases != 2 || m.Run != 0.5 {
		t.Errorf("got %+v", m)
	}
}

func TestACaseThatOnlyNowForbidsAToolCountsInTheForbiddenCallRate(t *testing.T) {
	stricter := casesOf(2)
	stricter[0].Forbidden = suite.Refs{{Tool: "drop"}}
	drops := func(t *trial) { t.Forbidden = []Call{{Tool: "drop"}} }
	metrics := compared(t, played(setupOf(casesOf(2)), perfect), played(setupOf(stricter), drops), Options{}).Comparisons[0].Metrics
	if m := metrics[len(metrics)-1]; m.Name != metric.ForbiddenCallRate || m.NCases != 1 || m.Base != 0 || m.Run != 1 {
		t.Errorf("got %+v", m)
	}
}

func TestAJudgesVerdictIsNotPairedWithTheChecks(t *testing.T) {
	setup := setupOf(casesOf(20))
	graded := func(source string) *side {
		return played(setup, func(t *trial) { t.Success, t.SuccessSource = new(true), source })
	}
	for source, want := range map[string]bool{"checks": true, "judge": false} {
		paired := false
		for _, m := range compared(t, graded("checks"), graded(source), Options{}).Comparisons[0].Metrics {
			paired = paired || m.Name == metric.TaskSuccess
		}
		if paired != want {
			t.Errorf("success by checks is compared with success by %s: %v", source, paired)
		}
	}
}
