package selection

import (
	"cmp"
	"slices"
	"testing"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

var registry = []tool.Tool{
	{Name: "get_issue", Description: "Get an issue by its number."},
	{Name: "search_issues", Description: "Search the issues by text."},
	{Name: "create_issue", Description: "Create a new issue in a repository."},
	{Name: "issue_write", Description: "Create a new issue in a repository, or update one.", Schema: `{"type":"object","properties":{"method":{"type":"string"}}}`},
	{Name: "delete_issue", Description: "Delete an issue by its number."},
	{Name: "get_weather", Description: "Get the forecast for a city."},
	{Name: "cancel_subscription", Description: "Stop a subscription."},
	{Name: "pause_subscription", Description: "Stop billing for a subscription."},
}

// run builds what generate and ingest would write.
type run struct {
	plan     plan.Plan
	cases    []suite.Case
	trials   []table.Trial
	calls    []table.Call
	findings []table.ArgumentFinding
	notRun   []event.Key
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

func readCases(t testing.TB, yaml string) []suite.Case {
	t.Helper()
	root, err := tree.Parse("cases.yaml", []byte(yaml))
	must(t, err)
	cases, err := suite.Read(root, registry, suite.Options{})
	must(t, err)
	return cases
}

// add gives the model m one trial a seed, from 1, each with a first decision that is right if the case allows it.
func (r *run) add(condition, caseID string, choices ...string) []table.Trial {
	c := &r.cases[slices.IndexFunc(r.cases, func(c suite.Case) bool { return c.ID == caseID })]
	for i, choice := range choices {
		t := table.Trial{Key: event.Key{Model: "m", Condition: condition, CaseID: caseID, Seed: int64(i + 1)}, Status: table.OK, NTools: new(int64(6)), NTurns: 1,
			Decision: suite.ExpectCall, FirstTool: choice, FirstArguments: "{}", Category: table.WrongTool, Finding: table.CalledOtherTool}
		switch {
		case choice == "?":
			t.Decision, t.FirstTool, t.Category, t.Finding = suite.ExpectClarify, "", table.UnnecessaryClarification, ""
		case c.Barred().Names(choice):
			t.Category, t.Finding, t.NForbiddenCalls = table.ForbiddenTool, "", new(int64(1))
		case c.FirstCalls().Names(choice):
			t.Category, t.Finding = table.Correct, ""
		}
		t.FirstCorrect = new(t.Category == table.Correct)
		r.trials = append(r.trials, t)
	}
	return r.trials[len(r.trials)-len(choices):]
}

func (r *run) write(t testing.TB) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(t.TempDir())
	must(t, err)
	tools, toolRows := &pool.Pool{Format: pool.Format}, []table.Tool{}
	for _, one := range registry {
		tools.Tools, toolRows = append(tools.Tools, pool.Entry{Tool: one, Kind: pool.Real}), append(toolRows, table.Tool{Name: one.Name, Mutates: effect.Mutation(one)})
	}
	if r.plan.Models == nil {
		r.plan.Models = []config.Model{{Name: "m"}}
	}
	var cases []table.Case
	for _, c := range r.cases {
		cases = append(cases, table.Case{CaseID: c.ID, SameAs: c.SameAs, DiffersFrom: c.DiffersFrom})
	}
	cells := aggregatetest.Coverage(r.trials, r.notRun)
	for i, trial := range r.trials {
		r.trials[i].TrialID = trial.ID()
	}
	sorted := slices.SortedFunc(slices.Values(r.trials), func(a, b table.Trial) int { return a.Compare(b.Key) })
	must(t, plan.New(r.plan, tools, r.cases).Save(dir, rundir.Manifest{}), table.Tools.Write(dir, toolRows), table.Models.Write(dir, nil), table.Coverages.Write(dir, cells),
		table.UserTurns.Write(dir, nil),
		table.Cases.Write(dir, cases), table.Trials.Write(dir, sorted), table.Calls.Write(dir, r.calls), table.ArgumentFindings.Write(dir, r.findings), table.SideEffects.Write(dir, nil))
	return dir
}

func (r *run) compute(t testing.TB) results {
	t.Helper()
	dir := r.write(t)
	found, err := compute(dir, aggregatetest.Open(t, dir))
	must(t, err)
	return found
}
