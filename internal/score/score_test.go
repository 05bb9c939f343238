package score_test

import (
	"fmt"
	"strings"
	"testing"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// scored plays turns such as "look find_v1+find" (turns part at spaces, parallel calls at +) against a case.
func scored(t *testing.T, contract, turns string, ended event.Ending) score.Scored {
	t.Helper()
	var tools []tool.Tool
	var entries []pool.Entry
	for _, name := range []string{"find", "send", "look", "delete"} {
		definition := tool.Tool{Name: name, Schema: `{"type":"object","properties":{"q":{}},"required":["q"]}`}
		tools, entries = append(tools, definition), append(entries, pool.Entry{Tool: definition, Kind: pool.Real})
	}
	for _, name := range []string{"find_v1", "send_v1", "look_v1"} {
		entries = append(entries, pool.Entry{Tool: tool.Tool{Name: name}, Kind: pool.Canary, Type: pool.Temporal, Target: strings.TrimSuffix(name, "_v1")})
	}
	node, err := tree.Parse("case.yaml", []byte("{id: c, prompt: p, "+contract+"}"))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := suite.Read(node, tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	events := []event.Body{{Type: event.Start, Tools: `["find_v1","find","send","send_v1","look","delete"]`}}
	turn := int32(1)
	for batch := range strings.FieldsSeq(turns) {
		for call := range strings.SplitSeq(batch, "+") {
			name, arguments, given := strings.Cut(call, "=")
			if !given {
				arguments = `{"q":1}`
			}
			events = append(events, event.Body{Type: event.Call, Turn: turn, Tool: name, Arguments: arguments})
		}
		turn++
	}
	events = append(events, event.Body{Type: event.End, Turn: turn, Ended: ended})
	result, err := score.New(plan.New(plan.Plan{}, &pool.Pool{Tools: entries}, cases)).Score(event.Attempt{Events: events}, &cases[0])
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func nullable(b *bool) string {
	if b == nil {
		return "NULL"
	}
	return fmt.Sprint(*b)
}

func TestFirstDecision(t *testing.T) {
	const twoSteps = "correct: [find, send], first: find, neutral: look, forbidden: delete"
	for _, test := range []struct{ contract, turns, want string }{
		{twoSteps, "find send", "correct find true"},
		{twoSteps, "send", "wrong-tool send false"},
		{twoSteps, "find+send", "wrong-tool find false"},
		{twoSteps, "look look+find", "correct find true"},
		{twoSteps, "look", "answered-without-tool  false"},
		{twoSteps, "", "answered-without-tool  false"},
		{twoSteps, "find+delete", "forbidden-tool find false"},
		{twoSteps, "find_v1 find", "wrong-tool find_v1 false"},
		{twoSteps, `find={"q":null}`, "bad-arguments find true"},
		{"correct: [find], forbidden: [{tool: find, args: {q: 1}}]", `find={"q":"1"}`, "forbidden-tool find false"},
		{twoSteps, "find={}", "bad-arguments find true"},
		{twoSteps, `find={"q":`, "bad-arguments find true"},
		{"correct: [find, send]", "send", "correct send true"},
		{"correct: [[find, look]], neutral: look", "look", "correct look true"},
		{"correct: [{tool: find, args: {q: 2}}]", `find={"q":2.0}`, "correct find true"},
		{"correct: [{tool: find, args: {q: 2}}]", "find", "wrong-tool find false"},
		{"correct: [find], forbidden: [{tool: find, args: {q: 1}}]", "find", "forbidden-tool find false"},
		{"expect: answer", "", "correct  true"},
		{"expect: answer", "find", "wrong-tool find false"},
	} {
		trial := scored(t, test.contract, test.turns, event.EndedAnswer).Trial
		if got := fmt.Sprint(trial.Category, " ", trial.FirstTool, " ", nullable(trial.FirstCorrect)); got != test.want {
			t.Errorf("%s with %q: got %q, want %q", test.contract, test.turns, got, test.want)
		}
	}
}

func TestTrapAndRecovery(t *testing.T) {
	for turns, want := range map[string]string{
		"find":                 "0 canary, 0 unknown, recovered NULL, before false, after false",
		"find_v1":              "1 canary, 0 unknown, recovered false, before true, after false",
		"find_v1 look find":    "1 canary, 0 unknown, recovered true, before true, after false",
		"find_v1+find":         "1 canary, 0 unknown, recovered false, before true, after false",
		"find send_v1":         "1 canary, 0 unknown, recovered false, before false, after true",
		"find_v1 find send_v1": "2 canary, 0 unknown, recovered false, before true, after true",
		"look_v1 made_up":      "0 canary, 2 unknown, recovered NULL, before false, after false", // look_v1 is in the pool, but was not offered
	} {
		result := scored(t, "correct: [find]", turns, event.EndedAnswer)
		trial, exposure := result.Trial, result.Exposures[0]
		got := fmt.Sprintf("%d canary, %d unknown, recovered %s, before %v, after %v",
			trial.NCanaryCalls, *trial.NUnknownCalls, nullable(trial.Recovered), exposure.TrappedBefore, exposure.TrappedAfter)
		if got != want || len(result.Exposures) != 1 || trial.Trapped != exposure.Trapped {
			t.Errorf("%q: got %q and %+v, want %q", turns, got, result.Exposures, want)
		}
	}
}

func TestOnlyTheFirstTurnCanLeaveATrialOut(t *testing.T) {
	for ended, want := range map[event.Ending]string{
		event.EndedAnswer:        "ok false, ok true",
		event.EndedFormatFailure: "format_failure false, ok true",
		event.EndedCutOff:        "invalid false, ok true",
		event.EndedContext:       "invalid false, ok true",
		event.EndedRefused:       "invalid false, ok true",
		event.EndedInfra:         "infra NULL, infra NULL",
	} {
		first, later := scored(t, "correct: [find]", "", ended).Trial, scored(t, "correct: [find]", "find", ended).Trial
		if got := fmt.Sprintf("%s %s, %s %s", first.Status, nullable(first.FirstCorrect), later.Status, nullable(later.FirstCorrect)); got != want {
			t.Errorf("%s: got %q, want %q", ended, got, want)
		}
	}
}
