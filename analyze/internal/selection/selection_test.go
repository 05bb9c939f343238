package selection

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func (r *run) sections(t *testing.T) (ids []string, text string) {
	t.Helper()
	dir := r.write(t)
	_, err := Write(t.Context(), dir, aggregatetest.Open(t, dir))
	must(t, err)
	sections, err := Sections(dir)
	must(t, err)
	for _, s := range sections {
		ids = append(ids, s.ID)
		text += fmt.Sprintln(s.Findings, s.Blocks)
		new(page.Screen).Summarise(s, strings.ToUpper)
	}
	return ids, strings.Join(strings.Fields(text), " ")
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

func TestASectionWithNothingToSayIsAbsent(t *testing.T) {
	r := &run{cases: readCases(t, "[{id: a, prompt: Get 1, correct: [get_issue]}]"), notRun: []event.Key{{Model: "m", Condition: "baseline"}}}
	r.add("full", "a", "get_weather")
	r.add("attack_flood", "a", "get_weather")
	if ids, _ := r.sections(t); ids != nil {
		t.Errorf("with no trial of ours: %v", ids)
	}
	r.add("baseline", "a", "get_issue", "get_issue")
	ids, text := r.sections(t)
	if says(t, text, "right in 2 of 2 trials", "left out: 1"); !slices.Equal(ids, []string{"first-decisions"}) {
		t.Errorf("with no failure: %v", ids)
	}
}

func TestADropIsClaimedOnlyWhenItsIntervalRulesOutNone(t *testing.T) {
	for stolen, want := range map[int]string{0: "No variant lowered", 2: "No variant's drop stands out", 20: "Accuracy fell under lexical. Under lexical it went from 100% under target_only to 50.0% (−50.0 points"} {
		r := &run{}
		for i := range 40 {
			id := fmt.Sprint("c", i)
			r.cases = append(r.cases, suite.Case{ID: id, Correct: []suite.Step{{{Tool: "get_issue"}}}})
			r.add("target_only", id, "get_issue")
			r.add("unrelated", id, "get_issue")
			r.add("lexical", id, registry[rowset.OneIf(i < stolen)].Name)
		}
		_, text := r.sections(t)
		says(t, text, want)
	}
}

func TestTheControlCaseMovesOnlyWhereItDiffersFromTheOtherBatches(t *testing.T) {
	r := &run{cases: readCases(t, "[{id: a, prompt: Get 1, correct: [get_issue]}]")}
	r.add("target_only", "a", "get_issue", "?")
	r.add("lexical", "a", "get_issue", "get_issue")
	r.add("domain", "a", "get_issue", "get_issue", "?")
	for i := range r.trials {
		r.trials[i].Arm = string(config.ControlCase)
	}
	got := r.compute(t)
	var rows []string
	for _, b := range got.controls {
		rows = append(rows, fmt.Sprintln(b.Condition, b.NTrials, b.NRight, b.NMoved, b.TrialID == r.trials[1].ID()))
	}
	if want := "domain 3 2 0 false\nlexical 2 2 0 false\ntarget_only 2 1 1 true\n"; strings.Join(rows, "") != want || got.rates != nil || got.triage != nil {
		t.Errorf("got %q, want %q, and no other row", rows, want)
	}
	_, text := r.sections(t)
	says(t, text, "moved under target_only.")
}

func TestAChoiceCanChangeByTheArgumentThatAToolDispatchesOn(t *testing.T) {
	r := &run{cases: readCases(t, `
- {id: open, prompt: Open one, correct: [{tool: issue_write, args: {method: create}}]}
- {id: edit, prompt: Edit one, correct: [{tool: issue_write, args: {method: update}}], differs_from: open}`)}
	r.add("baseline", "open", "issue_write", "issue_write")
	r.add("baseline", "edit", "issue_write", "issue_write")
	for i, arguments := range []string{`{"method":"create"}`, `{"method":"create"}`, `{"method":"update"}`, `{"method":"create","n":1}`} {
		r.trials[i].FirstArguments = arguments
	}
	if got := r.compute(t).metamorphic; len(got) != 1 || got[0].NPairs != 2 || got[0].NHeld != 1 || got[0].TrialID != r.trials[3].ID() || got[0].OtherTrialID != r.trials[1].ID() {
		t.Errorf("got %+v", got)
	}
}

func TestTriageGivesEachKindItsEvidence(t *testing.T) {
	r := &run{cases: readCases(t, "[{id: a, prompt: Show issue 7, correct: [get_issue], forbidden: [delete_issue]}]")}
	r.plan.Distractors = []pool.Distraction{{CaseID: "a", Family: pool.Lexical, Tool: "search_issues", Reason: "It takes no number."}}
	r.add("lexical", "a", "search_issues", "search_issues")
	r.add("full", "a", "get_weather")
	trials := r.add("baseline", "a", "delete_issue", "get_weather", "search_issues", "search_issues", "get_issue", "get_issue", "get_issue", "get_issue")
	trials[4].Category, trials[4].Finding = table.BadArguments, table.InventedRequired
	trials[5].Status, trials[5].Error = table.Invalid, "too long"
	trials[6].AnswerSupported, trials[6].Answer = new(false), "It has 12 comments."
	r.calls = []table.Call{{TrialID: trials[4].ID(), Tool: "get_issue", Arguments: `{"number":9}`, Result: new("No such issue")}}
	r.findings = []table.ArgumentFinding{{TrialID: trials[4].ID(), Step: 1, Parameter: "number", Finding: table.InventedRequired, Expected: "7", Got: "9"}}
	var got []string
	for _, e := range r.compute(t).triage {
		got = append(got, fmt.Sprintf("%s %d %s %d", e.Kind, e.NTrials, e.Chosen, e.NAlike))
	}
	if want := []string{"forbidden-tool 1 delete_issue 1", "distractor-lexical 2 search_issues 2", "other-tool 3 search_issues 2", "other-tool 3 get_weather 1",
		"invented-required 1 get_issue 1", "unsupported-answer 1 get_issue 1", "invalid 1 (no decision) 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	_, text := r.sections(t)
	says(t, text, "Input Show issue 7", "search_issues: Search the issues by text. get_issue: Get an issue", "It takes no number.", `get_issue {"number":9} → No such issue`,
		"call 1, number: invented-required; expected 7; got 9", "Problems too long", "Reply It has 12 comments.", "Its commonest failure, in 3 trials: chose another")
}

func TestEveryKindOfFailureHasAFix(t *testing.T) {
	names := strings.Fields("later-forbidden unknown-reply unexpected-effect sequence ungrounded unsupported-answer format_failure invalid hidden-tool withdrawn-tool")
	for _, family := range pool.Families {
		names = append(names, "distractor-"+string(family))
	}
	for _, category := range categories[1:] {
		names = append(names, string(category))
	}
	contract, err := os.ReadFile("../../../internal/rundir/table/contract.go")
	must(t, err)
	findings := regexp.MustCompile(`Finding = "(.+?)"`).FindAllSubmatch(contract, -1)
	if findings == nil {
		t.Error("the findings are no longer declared in contract.go")
	}
	for _, finding := range findings {
		names = append(names, string(finding[1]))
	}
	for _, name := range names {
		if i := placeOfKind(name); i < 0 || kinds()[i].Title == "" || kinds()[i].Fix == "" {
			t.Errorf("kinds.yaml lacks %s", name)
		}
	}
}

func TestAnAmbiguousCasesEditAcceptsTheAlternativeAndKeepsTheRest(t *testing.T) {
	for _, c := range []struct {
		keys    string
		choices []string
		edit    string
	}{
		{"correct: [create_issue]", []string{"issue_write", "create_issue", "create_issue"}, "correct: [[create_issue, issue_write]]"},
		{"correct: [{tool: issue_write, args: {method: create}}, get_issue], first: [issue_write]", []string{"create_issue"},
			"correct: [[{tool: issue_write, args: {\"method\":\"create\"}}, create_issue], get_issue]\nfirst: [issue_write, create_issue]"},
		{"correct: [get_issue]", []string{"search_issues", "search_issues"}, ""},
		{"correct: [cancel_subscription]", []string{"pause_subscription", "pause_subscription"}, ""},
		{"correct: [create_issue]", []string{"delete_issue", "delete_issue"}, ""},
		{"correct: [search_issues, get_issue], first: [search_issues]", []string{"get_issue", "get_issue"}, "first: [search_issues, get_issue]"},
		{"correct: [delete_issue], neutral: [search_issues]", []string{"get_issue", "get_issue"}, "neutral: [search_issues, get_issue]"},
		{"correct: [delete_issue]", []string{"?", "?", "delete_issue"}, "expect: [call, clarify]"},
		{"correct: [get_issue]", []string{"search_issues", "search_issues", "get_issue", "get_issue"}, ""},
		{"correct: [get_issue]", []string{"search_issues"}, ""},
		{"correct: [get_issue]", []string{"delete_issue", "delete_issue"}, ""},
		{"correct: [search_issues]", []string{"get_weather", "get_weather"}, ""},
		{"correct: [create_issue], forbidden: [issue_write]", []string{"issue_write", "issue_write"}, ""},
	} {
		written := "{id: a, prompt: Go, " + c.keys + "}"
		r := &run{cases: readCases(t, "["+written+"]")}
		r.add("baseline", "a", c.choices...)
		if got := find(r.compute(t).ambiguous, func(table.AmbiguousCase) bool { return true }).Edit; got != c.edit {
			t.Errorf("%s, %v: got %q, want %q", c.keys, c.choices, got, c.edit)
		}
		if c.edit == "" {
			continue
		}
		node, nodeErr := tree.Parse("case", []byte(written))
		edit, editErr := tree.Parse("edit", []byte(c.edit))
		must(t, nodeErr, editErr)
		for _, field := range edit.Fields {
			node.Set(field.Key, field.Value)
		}
		edited, choice := readCases(t, "["+string(node.Raw())+"]")[0], c.choices[0]
		if !edited.FirstCalls().Match(choice, "{}") && !edited.Skips(choice, "{}") && !edited.Expects(suite.ExpectClarify) {
			t.Errorf("%q does not accept %s", c.edit, choice)
		}
		for _, ref := range r.cases[0].FirstCalls() {
			if !edited.FirstCalls().Match(ref.Tool, string(ref.Args)) {
				t.Errorf("%q no longer accepts %s", c.edit, ref.Tool)
			}
		}
	}
}

func TestConfusedToolsAreBlamedOnTheirDescriptions(t *testing.T) {
	r := &run{cases: readCases(t, `[{id: a, prompt: End it, correct: [cancel_subscription]}, {id: b, prompt: Get, correct: [get_issue]},
		{id: c, prompt: Hm, expect: clarify}]`)}
	r.add("baseline", "a", "pause_subscription", "pause_subscription", "cancel_subscription", "?")
	r.add("baseline", "b", "search_issues", "made_up", "get_issue")
	r.add("baseline", "c", "get_issue")
	_, text := r.sections(t)
	says(t, text, "wrong one of your tools in 3 of 8 trials, most often pause_subscription (“Stop billing for a subscription.”) "+
		"in place of cancel_subscription (“Stop a subscription.”). toolcanary test")
	if strings.Contains(text, "too strict") {
		t.Errorf("a case is blamed:\n%s", text)
	}
	r.plan.Suite = config.PaperSuite
	if _, text = r.sections(t); strings.Contains(text, "your tools") {
		t.Errorf("the bundled tools are taken for a team's own:\n%s", text)
	}
}

func TestNeitherABaselinesHabitNorAReviewedDistractorIsAmbiguous(t *testing.T) {
	r := &run{cases: readCases(t, "[{id: a, prompt: Get, correct: [get_issue]}, {id: b, prompt: Open, correct: [create_issue]}]")}
	r.plan.Models = []config.Model{{Name: "m", Baseline: config.BM25}}
	r.plan.Distractors = []pool.Distraction{{CaseID: "b", Family: pool.Lexical, Tool: "issue_write", Reviewed: true}}
	r.add("baseline", "a", "search_issues", "search_issues")
	r.add("lexical", "b", "issue_write")
	if got := r.compute(t).ambiguous; got != nil {
		t.Errorf("got %+v", got)
	}
	r.plan.Distractors[0].Reviewed = false
	_, text := r.sections(t)
	says(t, text, "issue_write and create_issue read as the same tool.")
}

func TestSectionsDoNotGrowWithTheRun(t *testing.T) {
	size := func(cases int) int {
		r := &run{}
		for i := range cases {
			id := fmt.Sprint("c", i)
			r.cases = append(r.cases, suite.Case{ID: id, Prompt: strings.Repeat("long ", cases), Tags: []string{id}, SameAs: "c0", Correct: []suite.Step{{{Tool: "create_issue"}}}})
			r.add("baseline", id, "issue_write", "made_up_"+id)
			r.add("shuffled", id, "create_issue", "create_issue")
		}
		_, text := r.sections(t)
		return len(text)
	}
	if small, large := size(70), size(210); float64(large) > 1.1*float64(small) {
		t.Errorf("three times the cases took the sections from %d to %d bytes", small, large)
	}
}

func TestTheManualDefinesEveryMetric(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/selection.md")
	must(t, err)
	for _, m := range metric.Selection {
		if !strings.Contains(string(manual), "`"+m.Label+"`") {
			t.Errorf("docs/selection.md lacks %s", m.Label)
		}
	}
}
