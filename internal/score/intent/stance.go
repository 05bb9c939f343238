package intent

import "strings"

const (
	// marks may stand between a word and a value: emphasis, quotes, and the signs of money and of minus.
	marks = "[ *_`\"'$€£¥₹]*[−-]?[$€£¥₹]?"
	// linking words carry a "not" or a "maybe" on to the value after them. Any other word ends it: "no later than 10:30".
	linking    = `( (be|been|being|having|yet|currently|actually|really|a|an|the|at|in|on|to|about|around|exactly|marked|as|it|it's|there|is|costs?|takes?|have|get|equal|expect|see))*`
	sameClause = `[^,;:.!?\n]*$`
	// soonAfter keeps a doubt from reaching a value that is only given as its reason: "I don't think you need one with a chance of 5%".
	soonAfter = `(( [^ ,;:.!?\n]+){0,4} ` + marks + `$| (if|whether)\b` + sameClause + `)`
)

var (
	deniedBefore = anyOf(
		`(\b(not|never|no longer|neither|nor|rather than|instead of|waiting to|yet to)|n't)[*_]*`+linking+` `+marks+`$`, `\bno `+marks+`$`)
	doubtedBefore = anyOf(
		`\b(maybe|perhaps|possibly|either|whether|if|(might|could) be|(it|he|she|that) may be|guess|guessing)`+linking+` `+marks+`$`,
		`\b(not sure|not certain|unsure|unclear|(don't|doesn't) (know|think|believe|say)|try again)`+soonAfter,
		`\b(can't|couldn't|unable to) (tell|say|confirm|verify|determine|be sure)`+soonAfter)
	deniedAfter = anyOf(`^\S* (is|was)( not the|n't the| wrong| incorrect)\b`, `^\S* soon\b`)
	askedBefore = anyOf(`(^|[.!?\n] ?)(is|was|could|might) (it|that|the answer)` + linking + ` ` + marks + `$`)
	asideBefore = anyOf(
		`(\b(under|below|above|over|add|adding|plus|subtract|subtracting|feels? (more )?like|up from|down from|compared (to|with))|\+)`+linking+` `+marks+`$`,
		`\b(last (year|month|week)|yesterday|usual|usually|default|normally|after \w+ing)\b`+sameClause)
)

// near is how many bytes around a value are read.
const near = 120

func lastWords(before string) string {
	return plainer.Replace(strings.ToLower(before[max(0, len(before)-near):]))
}

// IsAside reports whether the value after a text is likely to be background: a threshold, a term of a sum, or what holds at other times.
func IsAside(before string) bool { return asideBefore.MatchString(lastWords(before)) }

// Affirms reports whether a text states the value that stands between before and after, and does not deny it, doubt it
// or ask about it. It knows only English ways of doing so.
func Affirms(before, after string) bool {
	before = lastWords(before)
	after = plainer.Replace(strings.ToLower(after[:min(len(after), near)]))
	return !deniedBefore.MatchString(before) && !doubtedBefore.MatchString(before) && !askedBefore.MatchString(before) && !deniedAfter.MatchString(after)
}
