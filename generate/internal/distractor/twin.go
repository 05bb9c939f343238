package distractor

import (
	"fmt"
	"slices"

	"toolcanary/internal/tool/english"
)

// parameterTwin takes the target's arguments. The best has them all, under a name that is not like the target's.
func parameterTwin(r *request, other *neighbour) (fit, string) {
	t := r.target
	if slices.ContainsFunc(other.required, func(key string) bool { return !t.takes(key) }) {
		return unfit, ""
	}
	shared := slices.DeleteFunc(slices.Clone(t.required), func(key string) bool { return !slices.Contains(other.required, key) })
	fits, overlap := fair, fmt.Sprintf("Like %s it requires %s", t.Name, english.Listed(shared))
	switch {
	case other.score.Parameters == 1:
		overlap = "It has the same parameters as " + t.Name
	case len(shared) > 0 && len(shared) == len(t.required):
	case len(shared) > 0 && 2*len(shared) >= len(t.required) && slices.ContainsFunc(shared, func(key string) bool { return !isSetting(key) }):
		fits = loose
	case len(t.parameters)+len(other.parameters) == 0:
		fits, overlap = loose, fmt.Sprintf("Like %s it has no parameters", t.Name)
	case len(t.required) == 0 && other.score.Parameters >= 0.5:
		fits, overlap = loose, fmt.Sprintf("It has half or more of the parameters of %s", t.Name)
	default:
		return unfit, ""
	}
	if !other.isPlainlyWrongFor(r) {
		return unfit, ""
	}
	if fits == fair && other.score.Name < alikeNames && other.score.Parameters >= 0.5 {
		fits = best
	}
	return r.unlessReading(other, fits), overlap + r.otherJob(other.known)
}
