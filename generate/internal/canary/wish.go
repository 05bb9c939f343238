package canary

import (
	"regexp"
	"strings"
)

var (
	clauseBreak = regexp.MustCompile(`[.,;:!?()]\s|\n| (?:but|so) `)
	// denial turns down what follows it in a clause, and dismissal what comes before.
	denial    = regexp.MustCompile(`\b(?:no|not|never|without|dont|exclud\w+|except|skip\w*|avoid\w*|ignor\w+|omit\w*|leave out|instead of|rather than)\b|n['’]t\b`)
	dismissal = regexp.MustCompile(`^(?: \w+){0,3}? (?:(?:is|are)(?: not|n['’]t) (?:needed|necessary|required)|(?:is|are) (?:unnecessary|overkill))`)
)

// wishedFor returns the words with which text asks for what pattern matches, or "" if it does not, or turns it down.
func wishedFor(pattern *regexp.Regexp, text string) string {
	text = strings.ToLower(text)
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		before := clauseBreak.Split(text[:at[0]], -1)
		if !denial.MatchString(before[len(before)-1]) && !dismissal.MatchString(text[at[1]:]) {
			return text[at[0]:at[1]]
		}
	}
	return ""
}
