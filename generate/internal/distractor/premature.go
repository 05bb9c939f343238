package distractor

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/tree"
)

// prematureTool needs the key of a thing that the target has yet to find or make.
func prematureTool(r *request, other neighbour) string {
	t := r.target
	finds := t.isOneOf(lexicon.Finders) && !other.mutates()
	makes := t.isOneOf(lexicon.Makers) && !other.isOneOf(lexicon.Makers) && !other.vocabulary.Has("create")
	if !finds && !makes || other.deprecated || other.entity.Shared(t.entity) == 0 || mayHoldKey(r.text) {
		return ""
	}
	for _, key := range other.required {
		named := slices.DeleteFunc(likeness.WordsOf(key), identifies)
		if identifies(key) && len(named) > 0 && named.Within(t.entity) && (named.Has(t.head) || slices.Equal(other.entity, t.entity)) &&
			!slices.ContainsFunc(t.parameters, func(p tree.Field) bool { return p.Key == key }) {
			return fmt.Sprintf("It requires %s, which the request does not give, so it is of use only after %s.", key, t.Name)
		}
	}
	return ""
}

// mayHoldKey errs towards yes: nearly every id has a digit.
func mayHoldKey(text string) bool { return strings.ContainsAny(text, "0123456789") }
