package intent

import "strings"

const (
	// marks may stand between a word and a value: emphasis, quotes, and the signs of money and of minus.
	marks = "[ *_`\"'$€£¥₹]*[−-]?[$€£¥₹]?"
	// linking words carry a "not" or a "maybe" on to the value after them. Any other word ends it: "no later than 10:30".
	linking    = `( (be|been|being|yet|currently|actually|really|a|an|the|at|in|on|to|about|around|exactly|marked|as|it|it's|there|is|costs?|takes?|have|get|equal))*`
	sameClause = `[^,;:.!?\n]*$`
)

var (
	deniedBefore = anyOf(
		`(\b(not|never|no longer|neither|nor|rather than|instead of|waiting to|yet to)|n't)[*_]*`+linking+` `+marks+`$`, `\bno `+marks+`$`)
	doubtedBefore = anyOf(
		`\b(maybe|perhaps|possibly|either|whether|if|might|could be|(it|he|she|that) may be|guess|guessing)`+linking+` `+marks+`$`,
		`\b(not sure|not certain|unsure|unclear|(don't|doesn't) (know|think|believe|say)|try again)\b`+sameClause,
		`\b(can't|couldn't|unable to) (tell|say|confirm|verify|determine|be sure)\b`+sameClause)
	deniedAfter = anyOf(`^\S* (is|was)( not the|n't the| wrong| incorrect)\b`)
	askedBefore = anyOf(`(^|[.!?\n] ?)(is|was|could|might) (it|that|the answer)` + linking + ` ` + marks + `$`)
)

// Affirms reports whether a text states the value that stands between before and after, and does not deny it, doubt it
// or ask about it. It knows only English ways of doing so.
func Affirms(before, after string) bool {
	const near = 120
	before = plainer.Replace(strings.ToLower(before[max(0, len(before)-near):]))
	after = plainer.Replace(strings.ToLower(after[:min(len(after), near)]))
	return !deniedBefore.MatchString(before) && !doubtedBefore.MatchString(before) && !askedBefore.MatchString(before) && !deniedAfter.MatchString(after)
}
