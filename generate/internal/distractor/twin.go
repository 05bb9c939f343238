package distractor

import (
	"fmt"
	"slices"

	"toolcanary/internal/tool/english"
)

// parameterTwin takes the target's arguments, under a name that is not like it.
func parameterTwin(r *request, other neighbour) string {
	const mostParameters = 0.5
	required := r.target.required
	sameRequired := len(required) > 0 && len(required) == len(other.required) &&
		!slices.ContainsFunc(required, func(key string) bool { return !slices.Contains(other.required, key) })
	switch {
	case other.score.Name >= alikeNames || other.score.Parameters < mostParameters || !r.isPlainlyWrong(other.known):
		return ""
	case other.score.Parameters == 1:
		return fmt.Sprintf("It has the same parameters as %s, but does another job.", r.target.Name)
	case sameRequired:
		return fmt.Sprintf("Like %s it requires %s, but it does another job.", r.target.Name, english.Listed(required))
	}
	return ""
}
