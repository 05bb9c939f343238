package tool

import (
	"regexp"
	"slices"

	"toolcanary/internal/tool/english"
)

// The word must be about the tool, and not about a parameter or about what the tool lists.
var deprecation = regexp.MustCompile(`(?i)(?:^|[.!|]\s+|\n)[^\pL\pN\n]*(?:deprecated|obsolete|legacy alias)(?:\s*(?:[:.,;!\])*—–]|- |$|\n)| (?:in favou?r|since|as of|alias|use)\b)` +
	`|[(\[]deprecated[)\]]\.?\s*$|@deprecated\b` +
	`|\bthis (?:tool|function|endpoint|operation|method|api) (?:is|has been) (?:now )?(?:deprecated|obsolete|superseded|replaced|retired)`)

// SaysDeprecated reports whether a tool's description says that the tool should no longer be used.
func (t Tool) SaysDeprecated() bool { return deprecation.MatchString(t.Description) }

// IsDeprecated also goes by the mark of the tool's source, and by a name such as find_user_deprecated.
func (t Tool) IsDeprecated() bool {
	words := english.LowerWords(t.Name)
	return t.Deprecated || t.SaysDeprecated() ||
		len(words) > 1 && (words[0] == "deprecated" || slices.Contains([]string{"deprecated", "legacy", "obsolete"}, words[len(words)-1]))
}
