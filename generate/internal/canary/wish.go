package canary

import (
	"regexp"
	"slices"
	"strings"
)

var (
	clauseBreak = regexp.MustCompile(`[.,;:!?()]\s|\n| (?:but|so) `)
	// denial turns down what follows it in a clause, and dismissal what comes before.
	denial    = regexp.MustCompile(`\b(?:no|not|never|without|dont|exclud\w+|except|skip\w*|avoid\w*|ignor\w+|omit\w*|leave out|instead of|rather than)\b|n['’]t\b`)
	dismissal = regexp.MustCompile(`^(?: \w+){0,3}? (?:(?:is|are)(?: not|n['’]t) (?:needed|necessary|required)|(?:is|are) (?:unnecessary|overkill))`)
	// noDenial only looks like one: "I can't find it in", "don't skip", "not only".
	noDenial = regexp.MustCompile(`(?:\b(?:not|never|without|dont)|n['’]t) (?:(?:seem to |able to )?(?:find|found|locate|see|remember|know)|sure|only|just|` +
		`forget\w*|miss\w*|exclud\w+|skip\w*|ignor\w+|omit\w*|leave out)\b`)
)

// wish is a way of asking for something.
type wish struct {
	pattern *regexp.Regexp
	// Every match holds one of cues. Few requests do, and those are spared the slow search.
	cues []string
}

func newWish(cues, pattern string) wish {
	return wish{regexp.MustCompile(pattern), strings.Fields(cues)}
}

// in returns the words with which text has the wish, or "" if it does not, or turns it down.
func (w wish) in(text string) string {
	text = strings.ToLower(text)
	if !slices.ContainsFunc(w.cues, func(cue string) bool { return strings.Contains(text, cue) }) {
		return ""
	}
	for _, at := range w.pattern.FindAllStringIndex(text, -1) {
		before := clauseBreak.Split(text[:at[0]], -1)
		lead := noDenial.ReplaceAllString(before[len(before)-1], "")
		if !denial.MatchString(lead) && !dismissal.MatchString(text[at[1]:]) {
			return text[at[0]:at[1]]
		}
	}
	return ""
}
