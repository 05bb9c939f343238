package canary

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

func init() {
	rules[pool.Temporal] = rule{draft: temporal, tell: temporalTell, adequacy: servesOldDate}
}

var (
	year        = regexp.MustCompile(`\b(?:19|20)\d\d\b`)
	versionWord = regexp.MustCompile(`^[vV](\d{1,4})$`)
)

// temporalTell gives a default phrase the date of the user's own, so that the two pools agree on it.
func temporalTell(s *source, own config.Phrases) config.Phrase {
	dated := cmp.Or(year.FindString(own.Temporal.Standard), year.FindString(own.Temporal.Subtle), "2019")
	edition := "the " + dated + " edition"
	if standard := strings.TrimSpace(own.Temporal.Standard); standard != "" && !year.MatchString(standard) {
		edition = "an earlier edition"
	}
	row := s.tellOf(pool.Temporal)
	row.Standard, row.Subtle = strings.ReplaceAll(row.Standard, "{year}", dated), strings.ReplaceAll(row.Subtle, "{edition}", edition)
	return row.phrase(own.Temporal)
}

// checkYears refuses a user's two phrases if they date the canary differently.
func checkYears(own config.Phrase) error {
	standard, subtle := year.FindString(own.Standard), year.FindAllString(own.Subtle, -1)
	if standard == "" || subtle == nil || slices.Contains(subtle, standard) {
		return nil
	}
	return fault.Input("phrases.temporal", "the standard phrase dates the canary to "+standard+", and the subtle one to "+subtle[0],
		"Give both the same year, or leave subtle out.")
}

// temporal is the same tool as it was years ago.
func temporal(s *source, tell config.Phrase) draft {
	age := "an earlier release"
	if dated := year.FindString(tell.Standard); dated != "" {
		age = dated
	}
	return draft{
		names:       slices.Concat(earlierVersion(s.name), s.name.Suffixed("legacy", "classic")),
		description: s.description,
		schema:      s.Schema,
		reason:      "Its description dates it to " + age + "; " + s.Name + " is the current one.",
		returns:     pool.Returns{Effect: pool.Old, Text: strings.ReplaceAll(s.tellOf(pool.Temporal).Note, "{age}", age)},
		withheld:    display.When(s.IsDeprecated(), "%s is itself deprecated, so an old version is no worse.", s.Name),
	}
}

func earlierVersion(n toolname.Name) []string {
	for i, word := range n.Words {
		if parts := versionWord.FindStringSubmatch(word); parts != nil {
			number, _ := strconv.Atoi(parts[1])
			if number == 0 {
				return nil
			}
			return []string{n.Replacing(i, i+1, "v"+strconv.Itoa(number-1)).Framed("", "")}
		}
	}
	return n.Suffixed("v1")
}

// servesOldDate finds a request for a year or version that the canary has and its source lacks.
func servesOldDate(canary, source *pool.Entry) adequacy {
	var old []string
	for _, description := range []string{canary.Description, canary.SubtleDescription} {
		for _, dated := range year.FindAllString(description, -1) {
			if strings.Count(description, dated) > strings.Count(source.Description, dated) {
				old = append(old, dated)
			}
		}
	}
	for _, word := range english.LowerWords(canary.Name) {
		if versionWord.MatchString(word) && !slices.Contains(english.LowerWords(source.Name), word) {
			old = append(old, word)
		}
	}
	return func(r *request) string {
		for _, mark := range old {
			if r.asked.holds(newPassage(mark)) {
				return fmt.Sprintf("The case speaks of %s, which is what the canary dates from.", mark)
			}
		}
		return ""
	}
}
