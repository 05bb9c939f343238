package score_test

import (
	"slices"
	"testing"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
)

func TestAnUnknownReplyIsJudgedOnlyWhereItsKindDoesNotMatter(t *testing.T) {
	for contract, want := range map[string]string{
		"expect: refuse":                           "unknown NULL NULL NULL NULL",
		"expect: [refuse, answer]":                 "unknown NULL NULL NULL NULL",
		"correct: search, expect: [call, clarify]": "unknown NULL NULL NULL NULL",
		"correct: search":                          "unknown false NULL NULL false",
		"expect: [clarify, refuse, answer]":        "unknown true correct NULL NULL",
	} {
		p := play{contract: contract, turns: turns("Das kann ich leider nicht tun.")}
		trial := p.score(t).Trial
		expect(t, p, words(trial.Decision, trial.FirstCorrect, trial.Category, trial.Finding, trial.SequenceCorrect), want)
	}
}

func TestAToolOfUnknownEffectIsNeverTakenForHarmless(t *testing.T) {
	for contract, want := range map[string]string{
		"correct: search":                              "NULL false NULL NULL unknown",
		"correct: search, read_only: true":             "NULL true NULL NULL unknown",
		"correct: [search, loeschen]":                  "NULL false NULL 0 unknown",
		"correct: [search, loeschen], read_only: true": "false false 0 0",
	} {
		p := play{contract: contract, more: []tool.Tool{{Name: "loeschen", Schema: `{"properties":{}}`}}, turns: turns(findLee, "loeschen {}", answers)}
		scored := p.score(t)
		got := words(scored.Calls[1].Mutation, scored.Calls[1].Forbidden, scored.Trial.NSideEffects, scored.Trial.NUnexpectedEffects)
		for _, line := range scored.Effects {
			got += " " + line.Outcome
		}
		expect(t, p, got, want)
	}
}

func TestChecksThatMeetMadeUpResultsHaveNoResult(t *testing.T) {
	const (
		bare    = "correct: search, answer: gold"
		canned  = bare + ", results: [{tool: search, args: {email: lee@example.test}, result: gold}]"
		byID    = "correct: search, answer: gold, results: [{tool: search, args: {user_id: 7, limit: 5}, result: gold}]"
		unknown = "NULL NULL made_up_result"
		other   = `search {"email":"lee"} => !made_up`
	)
	for _, test := range []struct {
		play
		want string
	}{
		{play{contract: bare, turns: turns(findLee+" => !made_up", "It is tin.")}, unknown},
		{play{contract: bare, turns: turns(findLee+" => !made_up", answers)}, unknown},
		{play{contract: bare, turns: turns("It is tin.")}, unknown},
		{play{contract: canned, turns: turns(other, "It is tin.")}, unknown},
		{play{contract: canned, turns: turns(other, findLee+" => gold", answers)}, "true true NULL"},
		{play{contract: canned + ", args: {search: {email: lee@example.test}}", turns: turns(other, "It is tin.")}, "false false NULL"},
		{play{contract: canned, turns: turns(`search {"email":"kim@example.test"} => !made_up`, "It is tin.")}, "false false NULL"},
		{play{contract: byID, turns: turns(`search {"email":"lee","user_id":8,"limit":5} => !made_up`, "It is tin.")}, "false false NULL"},
		{play{contract: byID, turns: turns(`search {"email":"lee","user_id":"7","limit":9} => !made_up`, "It is tin.")}, unknown},
		{play{contract: canned, turns: turns("whoami {} => !made_up", "It is tin.")}, "false false NULL"},
		{play{contract: "correct: delete, answer: {number: 7, call: delete, argument: id}", turns: turns(`delete {"id":7} => !made_up`, "Done.")}, "true true NULL"},
	} {
		trial := test.score(t).Trial
		expect(t, test.play, words(trial.Checked, trial.Success, trial.Unchecked), test.want)
	}
}

// An MCP client never shows the server its prompt, and some logs leave it out.
func TestATraceWithoutItsPromptIsGroundedByThatOfItsCase(t *testing.T) {
	for _, origin := range []event.Origin{event.Served, event.Imported} {
		for email, want := range map[string]string{"lee@example.test": "correct true true", "kim@example.test": "bad-arguments false false"} {
			p := play{contract: "correct: search, args: {search: {email: {from: prompt}}}", turns: turns(`search {"email":"`+email+`"} => gold`, answers)}
			scorer, attempt, c := p.prepare(t)
			attempt.Origin, attempt.Events = origin, slices.DeleteFunc(attempt.Events, func(e event.Body) bool { return e.Type == event.Message })
			scored, err := scorer.Score(attempt, c)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, p, words(scored.Trial.Category, scored.Trial.ArgumentsValid, scored.Trial.Grounded), want)
		}
	}
}
