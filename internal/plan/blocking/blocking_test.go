package blocking

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// side reads a config's keys and a list of cases as a user writes them, among the tools a, b and c or those named.
func side(t *testing.T, keys, cases string, names ...string) *plan.Setup {
	t.Helper()
	path := filepath.Join(t.TempDir(), config.DefaultFile)
	if err := os.WriteFile(path, []byte("suite: paper\n"+keys), 0o666); err != nil {
		t.Fatal(err)
	}
	loaded, configErr := config.Load(path, nil)
	list, casesErr := tree.Parse("cases.yaml", []byte(cases))
	if err := cmp.Or(configErr, casesErr); err != nil {
		t.Fatal(err)
	}
	if names == nil {
		names = []string{"a", "b", "c"}
	}
	var tools []tool.Tool
	registry := &pool.Pool{}
	for _, name := range names {
		tools = append(tools, tool.Tool{Name: name, Schema: `{"type":"object","properties":{"n":{"type":"integer"}}}`})
		registry.Tools = append(registry.Tools, pool.Entry{Tool: tools[len(tools)-1], Kind: pool.Real})
	}
	read, err := suite.Read(list, tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := plan.Plan{Models: loaded.Models, Carried: loaded.Carried}
	for _, c := range read {
		p.CaseIDs = append(p.CaseIDs, c.ID)
	}
	return plan.New(p, registry, read)
}

// weakened also holds Check to refusing exactly the changes that it lists something for.
func weakened(t *testing.T, base, next *plan.Setup) string {
	t.Helper()
	change := Change{Base: base, Next: next, Policy: next.Gate}
	list, err := change.Check(true)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := change.Check(false); (err != nil) != (len(list) > 0) {
		t.Errorf("without the flag, %v gives %v", list, err)
	}
	return strings.Join(list, "; ")
}

const anchor = "- {id: anchor, prompt: Stay, correct: [a], tags: [core]}\n"

func caseWith(keys string) string { return anchor + "- {id: x, prompt: Go, " + keys + "}" }

func TestEditsOfABlockingCase(t *testing.T) {
	const a = "correct: [a], "
	for _, test := range []struct{ before, after, want string }{
		{a, a + "observational: true", "becomes observational"},
		{a, a + "draft: true", "becomes a draft"},
		{a, a + "severity: minor", "falls from major to minor"},
		{a + "severity: critical", a, "falls from critical to major"},
		{a, a + "system: Always call a.", "is reworded"},
		{a, a + "messages: [{role: user, content: Call a next.}]", "is reworded"},
		{a + "results: {b: one}", a + "results: {b: two}", "is reworded"},
		{a, "correct: [b]", "is looser in correct"},
		{a, "correct: [[a, b]]", "is looser in correct"},
		{"correct: [a, b]", a, "is looser in correct"},
		{"correct: [{tool: a, args: {n: 1}}]", a, "is looser in correct"},
		{a, "correct: [a, b]", "is looser in first"},
		{"correct: [a, b], first: [a]", "correct: [a, b]", "is looser in first"},
		{a, a + "expect: [call, answer]", "is looser in expect"},
		{a, a + "neutral: [b]", "is looser in neutral"},
		{a + "forbidden: [b]", a, "is looser in forbidden"},
		{a + "forbidden: [b]", a + "forbidden: [{tool: b, args: {n: 1}}]", "is looser in forbidden"},
		{a + "denied: [b]", a, "is looser in denied"},
		{a + "read_only: true", a, "is looser in read_only"},
		{a + "args: {a: {n: 1}}", a + "args: {a: {n: {one_of: [1, 2]}}}", "is looser in args"},
		{a + "args: {a: {n: 1}}", a, "is looser in args"},
		{a, a + "optional: [a]", "is looser in optional"},
		{a + "answer: one, no_other_changes: true", a + "answer: one", "is looser in no_other_changes"},
		{a + "check_schema: true", a, "is looser in check_schema"},
		{a + "answer: [one, two]", a + "answer: [one]", "is looser in answer"},
		{a + "withdraw: [{tool: b, after_turn: 1}]", a, "is looser in withdraw"},
		{a, a + "canaries: [semantic]", "is looser in canaries"},
		{a, a + "hidden: [c]", "is looser in tools or hidden"},
		{a, a + "tools: [a, b]", "is looser in tools or hidden"},
		{a + "tools: [a, b]", a + "tools: [a]", "is looser in tools or hidden"},

		// Stricter, or of no account to the gate.
		{a, a + "severity: critical, forbidden: [b], read_only: true, args: {a: {n: 1}}, check_schema: true, answer: [one], tags: [new]", ""},
		{"correct: [[a, b]], neutral: [c]", a, ""},
		{"correct: [[a, b]]", "correct: [[b, a]]", ""},
		{a, "correct: [{tool: a, args: {n: 1}}]", ""},
		{a, "correct: [a, b], first: [a]", ""},
		{a + "forbidden: [b]", a + "denied: [b]", ""},
		{a + "hidden: [c]", a, ""},
		{a + "observational: true", "correct: [b], observational: true", ""},
		{a + "draft: true", "correct: [b]", ""},
	} {
		got := weakened(t, side(t, "", caseWith(test.before)), side(t, "", caseWith(test.after)))
		if strings.TrimPrefix(got, "case x ") != test.want {
			t.Errorf("from {%s} to {%s}: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestACaseCannotBeRewordedRemovedOrLeftOut(t *testing.T) {
	cases := caseWith("correct: [c]")
	sampled := side(t, "", cases)
	sampled.CaseIDs = sampled.CaseIDs[:1]
	for want, next := range map[string]*plan.Setup{
		"case x is reworded":                          side(t, "", strings.Replace(cases, "Go", "Go to c", 1)),
		"case x is removed":                           side(t, "", strings.Replace(cases, "id: x", "id: y", 1)),
		"case x is removed, together with the tool c": side(t, "", anchor, "a", "b"),
		"case x is no longer run":                     sampled,
	} {
		if got := weakened(t, side(t, "", cases), next); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACaseCannotBeMovedToAnotherOrderGroup(t *testing.T) {
	base, next := side(t, "", caseWith("correct: [c]")), side(t, "", caseWith("correct: [c], differs_from: anchor"))
	base.Order, next.Order = config.OrderPerGroup, config.OrderPerGroup
	if got := weakened(t, base, next); !strings.HasPrefix(got, "case x gets other orders") {
		t.Errorf("got %q", got)
	}
}

func TestACaseMayStopNamingAToolThatIsGone(t *testing.T) {
	base := side(t, "", caseWith("correct: [a], forbidden: [c], results: {c: gone}, tools: [a, c]"))
	if got := weakened(t, base, side(t, "", caseWith("correct: [a], tools: [a]"), "a", "b")); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestEditsOfThePolicy(t *testing.T) {
	const untagged = "case x no longer blocks, by its tags or the policy's"
	cases := caseWith("correct: [a], tags: [Billing]")
	for _, test := range []struct{ before, after, want string }{
		{"", "margin: 0.3", "gate.margin goes from 0.1 to 0.3"},
		{"margin: 0.05", "", "gate.margin goes from 0.05 to 0.1"},
		{"metrics: [csr]", "", "gate.metrics goes from [csr] to []"},
		{"", "reruns: 2", "gate.reruns goes from 6 to 2"},
		{"", "major: {flips: 1}", "gate.major.flips goes from 0 to 1"},
		{"minor: {new_cases: 0.9}", "", "gate.minor.new_cases goes from 0.9 to 0.5"},
		{"", "critical: {forbidden_blocks: false}", "gate.critical.forbidden_blocks goes from true to false"},
		{"", "observational_tags: [BILLING]", untagged},
		{"", "blocking_tags: [core]", untagged},
		{"blocking_tags: [core, billing]", "blocking_tags: [CORE, BILLING]", ""},
		{"metrics: [first_tool_accuracy]", "", ""},
		{"", "margin: 0.05, reruns: 9, metrics: [csr], minor: {forbidden_blocks: true}, major: {new_cases: 1}", ""},
	} {
		if got := weakened(t, side(t, "gate: {"+test.before+"}", cases), side(t, "gate: {"+test.after+"}", cases)); got != test.want {
			t.Errorf("from {%s} to {%s}: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestAModelCannotBeDropped(t *testing.T) {
	const one, other, bm25 = "{name: one, url: 'http://localhost:1'}", "{name: other, url: 'http://localhost:1'}", "{baseline: bm25}"
	base := side(t, "models: ["+one+", "+bm25+"]", anchor)
	for models, want := range map[string]string{bm25: "model one is no longer tested", one: "", other + ", " + bm25: ""} {
		if got := weakened(t, base, side(t, "models: ["+models+"]", anchor)); got != want {
			t.Errorf("with %s: got %q, want %q", models, got, want)
		}
	}
}

func TestABaselineCannotTakeTheSecondModelsPlace(t *testing.T) {
	const first = "models: [{name: one, url: 'http://localhost:1'}, "
	base, next := side(t, first+"{name: other, url: 'http://localhost:1'}]", anchor), side(t, first+"{baseline: bm25}]", anchor)
	if got := weakened(t, base, next); got != "model other is no longer tested" {
		t.Errorf("got %q", got)
	}
}

func TestAnAddedCaseMayTakeAnothersPlaceInASample(t *testing.T) {
	const added = "\n- {id: added, prompt: New, correct: [a]}"
	for _, test := range []struct{ before, after, want string }{
		{"x", "added", ""},
		{"x anchor", "added anchor", "case x is no longer run"},
	} {
		base, next := side(t, "", caseWith("correct: [a]")), side(t, "", caseWith("correct: [a]")+added)
		base.CaseIDs, next.CaseIDs = strings.Fields(test.before), strings.Fields(test.after)
		if got := weakened(t, base, next); got != test.want {
			t.Errorf("from %s to %s: got %q", test.before, test.after, got)
		}
	}
}

func TestWhichCasesBlock(t *testing.T) {
	const drafts = `
- {id: draft, prompt: One, correct: [a], draft: true, tags: [Billing]}
- {id: stand-in, prompt: Two, correct: [a], draft: true, tags: [billing, Placeholder]}
- {id: watched, prompt: Three, correct: [a], observational: true, tags: [rare]}
`
	for _, test := range []struct{ policy, cases, want string }{
		{"", drafts, "draft"},
		{"", drafts + anchor, "anchor"},
		{"blocking_tags: [billing]", drafts + anchor, "draft"},
		{"observational_tags: [billing]", drafts, "no case can block"},
		{"blocking_tags: [rare]", drafts + anchor, "no case can block"},
		{"blocking_tags: [core, biling]", drafts + anchor, `Did you mean "Billing"`},
	} {
		setup := side(t, "gate: {"+test.policy+"}", test.cases)
		change := Change{Base: setup, Next: setup, Policy: setup.Gate}
		if _, err := change.Check(true); err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("{%s}: got %v, want %s", test.policy, err, test.want)
		} else if err == nil && !slices.Equal(change.Planned(), []string{test.want}) {
			t.Errorf("{%s}: %v block, want %s", test.policy, change.Planned(), test.want)
		}
	}
}
