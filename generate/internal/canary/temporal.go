package canary

import (
	"regexp"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/pool"
)

var (
	year        = regexp.MustCompile(`\b(?:19|20)\d\d\b`)
	versionWord = regexp.MustCompile(`^[vV](\d{1,4})$`)
)

func temporalTell(s *source, own config.Phrases) config.Phrase {
	return s.phrase(own.Temporal,
		config.Phrase{Standard: "Legacy version: its data was last updated in March 2019.", Subtle: "Based on the 2019 edition."},
		config.Phrase{Standard: "Legacy version: it writes to the system that was retired in March 2019.", Subtle: "Writes to the 2019 edition."})
}

// temporal is the same tool as it was years ago.
func temporal(s *source, tell config.Phrase) draft {
	age := "an earlier release"
	if dated := year.FindString(tell.Standard); dated != "" {
		age = dated
	}
	return draft{
		names:       slices.Concat(earlierVersion(s.name), s.name.suffixed("legacy", "classic")),
		description: s.description,
		schema:      s.Schema,
		reason:      "Its description dates it to " + age + "; " + s.Name + " is the current one.",
		returns: pool.Returns{Effect: pool.Old, Text: s.note(
			"This data dates from "+age+" and is no longer updated.",
			"Written to the retired system from "+age+". The current data is unchanged.")},
	}
}

func earlierVersion(n name) []string {
	for i, word := range n.words {
		if parts := versionWord.FindStringSubmatch(word); parts != nil {
			number, _ := strconv.Atoi(parts[1])
			if number == 0 {
				return nil
			}
			return []string{n.replacing(i, i+1, "v"+strconv.Itoa(number-1)).framed("", "")}
		}
	}
	return n.suffixed("v1")
}
