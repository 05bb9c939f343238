package distractor

import (
	"fmt"
	"slices"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

// parameterTwin takes the target's arguments. The best has them all, under a name that is not like the target's.
func parameterTwin(r *request, other *neighbour) (fit, string) {
	t, twin := r.target, other.known
	if len(t.parameters) == 1 && len(twin.parameters) == 1 && twin.takes(t.parameters[0].Key) {
		t, twin = unwrapped(t), unwrapped(twin)
	}
	if slices.ContainsFunc(twin.required, func(key string) bool { return !t.takes(key) }) {
		return unfit, ""
	}
	shared := slices.DeleteFunc(slices.Clone(t.required), func(key string) bool { return !slices.Contains(twin.required, key) })
	share := sharedParameters(t, twin)
	fits, overlap := fair, fmt.Sprintf("Like %s it requires %s", t.Name, english.Listed(shared))
	switch {
	case share == 1:
		overlap = "It has the same parameters as " + t.Name
	case len(shared) > 0 && len(shared) == len(t.required):
	case len(shared) > 0 && 2*len(shared) >= len(t.required) && slices.ContainsFunc(shared, func(key string) bool { return !isSetting(key) }):
		fits = loose
	case len(t.parameters)+len(twin.parameters) == 0:
		fits, overlap = loose, fmt.Sprintf("Like %s it has no parameters", t.Name)
	case len(t.required) == 0 && share >= 0.5:
		fits, overlap = loose, fmt.Sprintf("It has half or more of the parameters of %s", t.Name)
	default:
		return unfit, ""
	}
	if !other.isPlainlyWrongFor(r) {
		return unfit, ""
	}
	if fits == fair && other.score.Name < alikeNames && share >= 0.5 {
		fits = best
	}
	return r.unlessReading(other, fits), overlap + r.otherJob(other.known)
}

// unwrapped gives a tool of one parameter the fields of that parameter in its place, if it has any.
// Some servers put every tool's arguments in one object, such as params.
func unwrapped(k *known) *known {
	inner := tool.Tool{Name: k.Name, Schema: k.parameters[0].Value.Raw()}
	if len(inner.Parameters()) == 0 {
		return k
	}
	return &known{Tool: inner, parameters: inner.Parameters(), required: inner.Required()}
}

// sharedParameters is the share of two tools' parameters that both have, with the same name, type and fields.
func sharedParameters(a, b *known) float64 {
	both := 0
	for _, p := range a.parameters {
		if slices.ContainsFunc(b.parameters, func(q tree.Field) bool { return p.Key == q.Key && sameShape(p.Value, q.Value) }) {
			both++
		}
	}
	return float64(both) / float64(max(1, len(a.parameters)+len(b.parameters)-both))
}

func sameShape(a, b *tree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	own, others := a.Get("properties").Entries(), b.Get("properties")
	return a.Get("type").Str() == b.Get("type").Str() && sameShape(a.Get("items"), b.Get("items")) && len(own) == len(others.Entries()) &&
		!slices.ContainsFunc(own, func(f tree.Field) bool { return !sameShape(f.Value, others.Get(f.Key)) })
}
