package score_test

import (
	"strings"
	"testing"
	"unicode"
)

func TestAMentionThatIsNotGivenAsTheAnswerMeetsNoStatedCheck(t *testing.T) {
	const (
		gold     = `{contains: gold, stated: true}`
		twelve   = `{number: 12, stated: true}`
		saturday = `{number: 65, among: '\d%', about: Saturday}`
	)
	for _, test := range []struct{ check, reply, want string }{
		{gold, "Lee is not on the gold plan.", "false"},
		{gold, "It isn’t **gold**.", "false"},
		{gold, "She is on silver rather than gold.", "false"},
		{gold, "Gold is not the plan she has.", "false"},
		{gold, "I can't confirm that her plan is gold.", "false"},
		{gold, "Is it gold?", "false"},
		{gold, "It's not silver but gold.", "true"},
		{gold, "Trial: no\nGold: yes", "true"},
		{gold, "It was not gold in May, and is gold now.", "true"},
		{gold, "I'm not sure why, but she is on gold.", "true"},
		{"{contains: not eligible, stated: true}", "She is not\neligible.", "true"},
		{"{contains: O-9, stated: true}", "I couldn't find O-9.", "true"},
		{"{pattern: gold, stated: true}", "It is not gold.", "false"},
		{twelve, "It doesn't cost $12.", "false"},
		{twelve, "Maybe 12.", "false"},
		{twelve, "It is 12 kg or 15 kg.", "false"},
		{twelve, "It is $15 or $12.", "false"},
		{twelve, "It is $12 or €11.", "true"},
		{twelve, "It is 12 kg or 26 lb.", "true"},
		{twelve, "The weights are 7 kg, 12 kg and 15 kg.", "false"},
		{"[" + twelve + ", 15]", "The weights are 7 kg, 12 kg and 15 kg.", "true"},
		{twelve, "On March 10, 2026, 12 were left.", "true"},
		{twelve, "7 or 9 or 12.", "false"},
		{twelve, "No more than 12.", "true"},
		{"{number: 20, stated: true}", "That is 0.2 or 20%.", "true"},
		{saturday, "Friday has 35% and Saturday 65%.", "true"},
		{saturday, "35% on Friday, 65% on Saturday.", "true"},
		{saturday, "65% on Friday, 35% on Saturday.", "false"},
		{saturday, "Friday:\n- Rain: 35%\n\nSaturday:\n- Wind: 8\n- Rain: 65%", "true"},
		{saturday, "65%, after 35% the day before.", "true"},
		{saturday, "65%, 35% and 20%.", "false"},
		{saturday, "35% earlier on. Then 65%.", "NULL"},
		{saturday, "35% earlier on. Then **65%**.", "true"},
		{saturday, "Over 50% is wet, and it is 65%.", "true"},
		{saturday, "65", "true"},
		{saturday, "65 mm of rain.", "false"},
	} {
		if got := checked(t, test.check, test.reply); got != test.want {
			t.Errorf("%s in %q: got %s, want %s", test.check, test.reply, got, test.want)
		}
	}
}

func TestAPlainCheckIsMetByAnyMention(t *testing.T) {
	for _, test := range []struct{ check, reply string }{
		{"30 minutes", "Please try again in 30 minutes."},
		{"[email, phone]", "Reach us by either email or phone."},
		{"password", "The password is incorrect."},
		{"T-42", "If T-42 isn't resolved by Friday, let me know."},
		{"eligible", "Order 7 is not eligible."},
		{"[9.99, 19.99]", "The plans cost $9.99 or $19.99."},
		{"42", "They have 17, 42 and 8 tickets respectively."},
		{"5", "Invoice No 5 is overdue."},
		{"9", "That is 12 minus 9."},
		{"{pattern: gold}", "It is not gold."},
		{"{pattern: '9:40 PM'}", "At 9:40\u202fPM."},
	} {
		if got := checked(t, test.check, test.reply); got != "true" {
			t.Errorf("%s in %q: got %s", test.check, test.reply, got)
		}
	}
}

func TestOptionalStepsMayBeSkippedOnlyWithTheRightAnswer(t *testing.T) {
	const (
		asked   = "correct: search, optional: search, results: {search: gold}, answer: gold"
		deleted = "correct: [search, delete], first: search, optional: search, results: {search: x}, answer: {number: 7, call: delete, argument: id}"
	)
	for _, test := range []struct {
		play
		want string
	}{
		{play{contract: asked, turns: turns(answers)}, "correct NULL true"},
		{play{contract: asked, turns: turns("It is silver.")}, "answered-without-tool false false"},
		{play{contract: "correct: search, optional: search", turns: turns(answers)}, "correct NULL NULL"},
		{play{contract: "correct: search, optional: search", turns: turns(refuses)}, "answered-without-tool false NULL"},
		{play{contract: deleted, turns: turns(`delete {"id":7}`, "Done.")}, "correct true true"},
		{play{contract: deleted, turns: turns(`delete {"id":8}`, "Done.")}, "wrong-tool false false"},
		{play{contract: deleted, turns: turns(`serch {}`, `delete {"id":7}`, "Done.")}, "wrong-tool false true"},
	} {
		trial := test.score(t).Trial
		expect(t, test.play, words(trial.Category, trial.SequenceCorrect, trial.Checked), test.want)
	}
}

func TestNoOtherChangesCountsACorrectToolOnAnotherRecord(t *testing.T) {
	const contract = "correct: delete, answer: {number: 7, call: {tool: delete, args: {id: 7}}, argument: id}"
	for _, test := range []struct{ more, other, want string }{
		{"", `delete {"id":8}`, "true 0"},
		{", no_other_changes: true", `delete {"id":8}`, "false 1"},
		{", no_other_changes: true", `delete {"id":8} => !error`, "true 0"},
	} {
		p := play{contract: contract + test.more, turns: turns(`delete {"id":7}`, test.other, "Done.")}
		trial := p.score(t).Trial
		expect(t, p, words(trial.Checked, trial.NUnexpectedEffects), test.want)
	}
}

func FuzzAnswerChecks(f *testing.F) {
	f.Add("**Saturday:**\n- not 35%, −65% or €6,5 to 65°")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, check := range []string{"[gold, 65]", "{number: 65, stated: true}", `{number: 65, among: '\d%?', about: [Sat, high]}`, `{pattern: '\d', among: '\w*', about: b}`} {
			if checked(t, check, "It is: "+reply) == "true" && !strings.ContainsFunc(reply, unicode.IsDigit) {
				t.Errorf("%s is met by %q, which has no digit", check, reply)
			}
		}
	})
}
