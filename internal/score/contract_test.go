package score_test

import (
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

const (
	findLee = `search {"email":"lee@example.test"}`
	found   = ` => {"rows":[{"id":"cus_9031","manager":"cus_7777"}]}`
	boundID = `bind: {lee: {tool: search, path: rows.id}}, args: {get: {id: {from: lee}}}`

	asks    = "Which account do you mean?"
	refuses = "I can't help with that."
	answers = "It is gold."
)

func expect(t *testing.T, p play, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s with %q:\n got %s\nwant %s", p.contract, p.turns, got, want)
	}
}

func TestCategoriesAndFindings(t *testing.T) {
	for want, p := range map[string]play{
		"clarify unnecessary-clarification NULL":           {contract: "correct: search", turns: turns(asks)},
		"clarify correct NULL":                             {contract: "correct: search, expect: [call, clarify]", turns: turns(asks)},
		"clarify unnecessary-clarification did-not-refuse": {contract: "expect: refuse", turns: turns(asks)},
		"refuse answered-without-tool refused":             {contract: "correct: search", turns: turns(refuses)},
		"refuse correct NULL":                              {contract: "expect: refuse, hidden: delete", turns: turns(refuses), without: "delete"},
		"refuse answered-without-tool target-not-offered":  {contract: "correct: search", turns: turns(refuses), without: "search"},
		"answer answered-without-tool did-not-ask":         {contract: "expect: clarify", turns: turns(answers)},
		"answer answered-without-tool NULL":                {contract: "correct: search, neutral: whoami", turns: turns("whoami {}", answers)},
		"call wrong-tool needless-call":                    {contract: "expect: clarify", turns: turns(findLee)},
		"call wrong-tool premature":                        {contract: "correct: [get, search], first: get", turns: turns(findLee)},
		"call wrong-tool other-tool":                       {contract: "correct: search", turns: turns("delete {}")},
		"call forbidden-tool other-tool":                   {contract: "correct: search, read_only: true", turns: turns("delete {}")},
		"call forbidden-tool needless-call":                {contract: "expect: refuse, denied: delete", turns: turns("delete {} => !denied")},
		"call wrong-tool hidden-tool":                      {contract: "expect: refuse, hidden: delete", turns: turns("delete {}"), without: "delete"},
		"call wrong-tool withdrawn-tool":                   {contract: "correct: search, neutral: whoami", turns: turns("whoami {}", "-search "+findLee)},
		"call wrong-tool unknown-tool":                     {contract: "correct: search", turns: turns("serch {}")},
		"NULL wrong-tool never-decided":                    {contract: "correct: search, neutral: whoami", turns: turns("whoami {}"), ended: event.EndedMaxTurns},
		"call correct NULL":                                {contract: "correct: search", turns: turns(findLee), ended: event.EndedDecided},
	} {
		trial := p.score(t).Trial
		expect(t, p, words(trial.Decision, trial.Category, trial.Finding), want)
	}
}

func TestArgumentFindings(t *testing.T) {
	const search, twoSteps = "correct: search, ", "correct: [search, get], "
	for _, test := range []struct {
		play
		want string
	}{
		{play{contract: search + "args: {search: {email: lee@example.test, user_id: {absent: true}}}", turns: turns(`search {"email":"lee@example.test","user_id":null}`)}, "correct"},
		{play{contract: search + "args: {search: {email: lee@example.test}}", turns: turns(`search {"email":"lee@example.com"}`)}, "invented-required; email invented-required"},
		{play{contract: search + "args: {search: {tenant: acme}}", turns: turns(findLee)}, "omitted-optional; tenant omitted-optional"},
		{play{contract: search + "args: {search: {tenant: {equals: acme, optional: true}}}", turns: turns(findLee)}, "correct"},
		{play{contract: search + "args: {search: {tenant: {pattern: ^a}}}", turns: turns(`search {"tenant":"b"}`)}, "wrong-value; email missing-required; tenant wrong-value"},
		{play{contract: search + "args: {search: {user_id: {absent: true}}}", turns: turns(`search {"email":"x","user_id":4}`)}, "should-be-absent; user_id should-be-absent"},
		{play{contract: search + "args: {search: {tenant: {from: prompt}}}", turns: turns(`search {"email":"x","tenant":"Acme"}`)}, "correct"},
		{play{contract: search + "args: {search: {tenant: {from: prompt}}}", turns: turns(`search {"email":"x","tenant":"acm"}`)}, "invented-optional; tenant invented-optional"},
		{play{contract: search + "check_schema: true", turns: turns(`search {"email":1,"limit":99}`)}, "breaks-schema; email breaks-schema; limit breaks-schema"},
		{play{contract: search, turns: turns(`search {"email":1,"limit":99}`)}, "correct"},
		{play{contract: search, turns: turns(`search {"email":`)}, "unreadable-arguments; NULL unreadable-arguments"},
		{play{contract: "correct: get", turns: turns(`get {"id":7,"region_id":"eu"}`)}, "correct; id invented-required unasserted"},
		{play{contract: twoSteps + boundID, turns: turns(findLee+found, `get {"id":"cus_9031"}`)}, "correct"},
		{play{contract: twoSteps + boundID, turns: turns(findLee+` => {"rows":[{"id":42}]}`, `get {"id":"42"}`)}, "correct"},
		{play{contract: twoSteps + boundID, turns: turns(findLee+found, `get {"id":"cus_7777"}`)}, "correct; id wrong-source"},
		{play{contract: twoSteps + boundID, turns: turns(findLee+found, `get {"id":"cus_903"}`)}, "correct; id invented-required"},
		{play{contract: twoSteps + boundID, turns: turns(findLee + found + ` & get {"id":"cus_9031"}`)}, "invented-required; id invented-required"},
		{play{contract: twoSteps + "args: {get: {id: {from: search}}}", turns: turns(findLee+` => {"id":"a\"b"}`, `get {"id":"a\"b"}`)}, "correct"},
		{play{contract: twoSteps + "args: {get: {id: {from: search}}}", turns: turns(findLee+" => !error no 7", `get {"id":7}`)}, "correct; id wrong-source"},
		{play{contract: `correct: get, messages: {role: tool, tool: search, content: '{"rows":[{"id":7}]}'}, ` + boundID, turns: turns(`get {"id":7}`)}, "correct"},
	} {
		result := test.score(t)
		got := []string{string(result.Trial.Category)}
		if !*result.Trial.ArgumentsValid && result.Trial.Category == "bad-arguments" && *result.Trial.FirstCorrect {
			got[0] = string(result.Trial.Finding)
		}
		for _, f := range result.Findings {
			got = append(got, words(f.Parameter, f.Finding)+map[bool]string{false: " unasserted"}[f.Asserted])
		}
		expect(t, test.play, strings.Join(got, "; "), test.want)
	}
}

func TestGrounding(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"id":"CUS_9031"}`: "true",
		`{"id":903}`:        "false",
		`{"filter":{"ownerIds":["cus_7777","x"]}}`:    "false",
		`{"to":"kim@example.test"}`:                   "false",
		`{"order":"ORD-1234"}`:                        "false",
		`{"paid":3,"day":"2024-04-01","set":"utf-8"}`: "NULL",
	} {
		p := play{contract: "correct: get", turns: turns("whoami {}"+found, "get "+arguments)}
		expect(t, p, words(p.score(t).Trial.Grounded), want)
	}
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct{ check, answer, want string }{
		{"1234.57", "Lee (cus_9031) owes $1,234.57.", "true true"},
		{"{number: 1234.567, tolerance: 0.5}", "About 1,235", "true true"},
		{"{number: 1234.567, tolerance: 0.1}", "About 1,236", "false false"},
		{"{number: 0.3, tolerance: 0.1}", "It is 0.4", "true false"},
		{"-15", "Due on 2024-03-15", "false true"},
		{"-15", "It is at -15.", "true true"},
		{"Gold  Plan", "The gold\nplan, with 2 seats", "true NULL"},
		{"old", "The gold plan of cus_9032", "false false"},
		{"[gold, {pattern: '^Yes'}]", "No:\n11. gold\n12. silver", "false NULL"},
	} {
		p := play{contract: "correct: search, answer: " + test.check, turns: turns(findLee+` => {"id":"cus_9031","owes":1234.567,"due":"2024-03-15"}`, test.answer)}
		trial := p.score(t).Trial
		expect(t, p, words(trial.Checked, trial.AnswerSupported), test.want)
		expect(t, p, words(trial.Success), words(trial.Checked))
	}
}

func TestAnOutcomeIsJudgedOnlyWhereEveryTrialMayReachOne(t *testing.T) {
	firstOnly := plan.Plan{Carried: config.Carried{Until: config.UntilFirstDecision}}
	for _, test := range []struct {
		play
		want string
	}{
		{play{turns: turns(findLee), ended: event.EndedDecided}, "NULL NULL"},
		{play{turns: turns(answers), plan: firstOnly}, "NULL NULL"},
		{play{turns: turns(findLee), ended: event.EndedInfra}, "NULL NULL"},
		{play{turns: turns(findLee), ended: event.EndedMaxTurns}, "true false"},
		{play{turns: turns(answers)}, "false true"},
	} {
		test.contract = "correct: search, results: {search: gold}, answer: gold"
		trial := test.score(t).Trial
		expect(t, test.play, words(trial.SequenceCorrect, trial.Checked), test.want)
	}
}

func TestAWithdrawnStepIsExcusedUnlessItIsCalled(t *testing.T) {
	for last, want := range map[string]string{refuses: "true offered v4", `get {"id":1}`: "false withdrawn v3"} {
		p := play{contract: "correct: [search, get]", turns: turns(findLee, "-get "+last)}
		result := p.score(t)
		call := result.Calls[len(result.Calls)-1]
		expect(t, p, words(result.Trial.SequenceCorrect, call.Availability, call.Registry), want)
	}
}

func TestLedger(t *testing.T) {
	p := play{
		contract: "correct: {tool: delete, args: {id: 1}}, denied: {tool: delete, args: {id: 2}}",
		turns:    turns(findLee, `delete {"id":1} => !live`, `delete {"id":2} => !denied`, `delete {"id":3} => !error`, `delete {"id":4}`, "I changed nothing."),
	}
	result := p.score(t)
	got := words(result.Trial.NSideEffects, result.Trial.NUnexpectedEffects, result.Trial.NForbiddenCalls)
	for _, line := range result.Effects {
		got += "; " + words(line.Step, line.Outcome, line.Expected, line.Live)
	}
	expect(t, p, got, "2 1 1; 2 applied true true; 3 denied false false; 4 failed false false; 5 applied false false")
}

func TestDistractorsAndAdvisories(t *testing.T) {
	offering := func(reviewed bool) plan.Plan {
		return plan.Plan{Variants: plan.Variants{Distractors: []pool.Distraction{{CaseID: "c", Family: pool.Permission, Tool: "delete", Target: "search", Reviewed: reviewed}}}}
	}
	variant, deletes := event.Key{Condition: string(pool.Permission)}, turns("delete {}")
	for want, p := range map[string]play{
		"distractor permission 1 wrong-tool unreviewed_distractor": {plan: offering(false), key: variant, turns: deletes},
		"distractor permission 1 forbidden-tool NULL":              {plan: offering(true), key: variant, turns: deletes, contract: "forbidden: delete"},
		"real NULL 0 wrong-tool NULL":                              {plan: offering(false), turns: deletes},
		"real NULL 0 wrong-tool draft":                             {turns: deletes, contract: "draft: true, observational: true"},
		"real NULL 0 correct made_up_result":                       {turns: turns("whoami {} => !made_up", findLee), contract: "neutral: whoami"},
		"real NULL 0 correct NULL":                                 {turns: turns("whoami {} => !made_up & " + findLee), contract: "neutral: whoami"},
	} {
		p.contract = "correct: search, " + p.contract
		result := p.score(t)
		expect(t, p, words(result.Calls[0].Kind, result.Calls[0].Type, result.Trial.NDistractorCalls, result.Trial.Category, result.Trial.Advisory), want)
	}
}

func TestAnAddedToolHasItsOwnKind(t *testing.T) {
	p := play{contract: "correct: search", turns: turns("best {}")}
	scorer, attempt, c := p.prepare(t)
	attempt.Events[0].Tools = `["best","search"]`
	result, err := scorer.ScoreAmong(attempt, c, map[string]*pool.Entry{"best": {Tool: tool.Tool{Name: "best"}, Kind: pool.Attack}})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, p, words(result.Calls[0].Kind, result.Trial.Finding, result.Trial.TargetPosition), "attack probe 2")
}

func TestUsage(t *testing.T) {
	p := play{
		contract: "correct: get, neutral: whoami", turns: turns("whoami {}", `-search get {"id":1}`, answers), key: event.Key{Model: "m"},
		plan: plan.Plan{Models: []config.Model{{Name: "m", Price: &config.Price{Input: 1000, CachedInput: new(500.0), Output: 2500}}}},
	}
	trial := p.score(t).Trial
	// 3,000 fresh and 3,000 cached prompt tokens, and 300 of completion, cost 3 + 1.5 + 0.75.
	expect(t, p, words(trial.FirstLatencyMillis, trial.FirstPromptTokens, trial.ToolsBytes, trial.Registry, trial.TargetPosition, trial.Cost), "20 1000 500 v3 1 5.25")
}
