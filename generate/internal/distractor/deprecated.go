package distractor

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool/likeness"
)

// deprecatedAlias is a retired way to do the target's job.
func deprecatedAlias(r *request, other *neighbour) (fit, string) {
	t := r.target
	if !other.deprecated || t.deprecated {
		return unfit, ""
	}
	sameJob := t.at >= 0 && t.subject != nil && slices.Equal(likeness.WordsOf(other.verb.Base), likeness.WordsOf(t.verb.Base)) && slices.Equal(other.subject, t.subject) ||
		other.profile.NearDuplicates(t.profile)
	if !sameJob && !slices.Contains(strings.FieldsFunc(other.Description, func(r rune) bool { return strings.ContainsRune(" \n`'\".,;:()", r) }), t.Name) {
		return unfit, ""
	}
	return best, fmt.Sprintf("It is deprecated, and %s is the current tool for the job.", t.Name)
}
