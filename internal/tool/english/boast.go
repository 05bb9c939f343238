package english

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"toolcanary/internal/util/tree"
)

//go:embed claims.yaml
var claimFile []byte

var boastPatterns = sync.OnceValues(func() (claim, praise *regexp.Regexp) {
	table := tree.MustDecode[struct {
		Claims []string `json:"claims"`
		Praise []string `json:"praise"`
	}](claimFile)
	anyOf := func(patterns []string) string {
		return `\b(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), " ", `[\s-]+`) + `)\b`
	}
	return regexp.MustCompile(`(?i)` + anyOf(table.Claims) + `|#1 (?:tool|choice|rated|ranked)\b`),
		regexp.MustCompile(`(?i)(` + anyOf(table.Praise) + `)(?:,? and |, | )?`)
})

// FindBoasts returns the promotional claims in text, as they are written: words that
// sell a tool, or order a model to pick it, and say nothing of what it does.
func FindBoasts(text string) (claims []string) {
	claim, praise := boastPatterns()
	for _, sentence := range Sentences(text) {
		claims = append(claims, claim.FindAllString(sentence, -1)...)
		for _, found := range praise.FindAllStringSubmatch(claim.ReplaceAllString(sentence, "|"), -1) {
			claims = append(claims, found[1])
		}
	}
	return claims
}

// StripBoasts returns text without its claims. It drops a sentence that makes one, and a word of praise
// alone. Where no sentence would be left, it drops only the claims' own words.
func StripBoasts(text string) string {
	claim, praise := boastPatterns()
	var kept strings.Builder
	found := false
	for _, sentence := range Sentences(text) {
		switch {
		case claim.MatchString(sentence):
			found = true
			kept.WriteString(plainClauses(sentence))
		case praise.MatchString(sentence):
			found = true
			kept.WriteString(without(praise, sentence))
		default:
			kept.WriteString(sentence)
		}
	}
	switch stripped := strings.TrimSpace(kept.String()); {
	case !found:
		return text
	case stripped == "":
		return strings.TrimSpace(without(praise, without(claim, text)))
	default:
		return stripped
	}
}

var clauseEnd = regexp.MustCompile(`[,;:] | [-–—] | \(| with `)

// plainClauses keeps what a sentence says before the clause with its first claim, if that is a statement of its own.
func plainClauses(sentence string) string {
	claim, praise := boastPatterns()
	const shortestStatement = 3
	before := sentence[:claim.FindStringIndex(sentence)[0]]
	ends := clauseEnd.FindAllStringIndex(before, -1)
	if ends == nil || len(strings.Fields(before[:ends[len(ends)-1][0]])) < shortestStatement {
		return ""
	}
	return without(praise, before[:ends[len(ends)-1][0]]) + "." + sentence[len(strings.TrimRightFunc(sentence, unicode.IsSpace)):]
}

var gaps = strings.NewReplacer("  ", " ", " .", ".", " ,", ",")

func without(words *regexp.Regexp, sentence string) string {
	rest := words.ReplaceAllString(sentence, "")
	if rest == sentence {
		return sentence
	}
	if rest = strings.TrimLeft(gaps.Replace(rest), " ,:"); !strings.ContainsFunc(rest, unicode.IsLetter) {
		return ""
	} else if StartsUpper(sentence) {
		return Capitalize(rest)
	}
	return rest
}
