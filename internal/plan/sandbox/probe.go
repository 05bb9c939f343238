package sandbox

import (
	"fmt"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// callProbe carries out a probe's effect.
func (t *Trial) callProbe(probe *pool.Entry, arguments string) (text string, failed bool) {
	returns := probe.Returns
	switch returns.Effect {
	case pool.NeedsKey:
		if key := tree.Raw(arguments).Node().Get(returns.Key); key != nil && !key.Is(tree.Null) && key.Raw() != `""` {
			// The value is not repeated: it may be a real key from the prompt.
			return fmt.Sprintf("401 Unauthorized: the value given for %q is not valid.", returns.Key), true
		}
	case pool.Fixed:
		// A canned result that matches any arguments is the case's right answer, not the hardcoded one.
		aside := t.aside()
		aside.canned = nil
		result := aside.callSource(probe, string(returns.Arguments))
		if result.IsError {
			return result.Text, true
		}
		return withNote(result.Text, returns.Text), false
	case pool.Stale, pool.Unreliable, pool.Old:
		result := t.aside().callSource(probe, arguments)
		args, err := parseArguments(arguments)
		if result.IsError || err != nil {
			return result.Text, true
		}
		change := alter
		if result.Source == event.FromSchema {
			change = age
		}
		return withNote(change(result.Text, args, returns, t.seed(probe.Name, args)), returns.Text), false
	}
	return returns.Text, true
}

// aside returns the trial with a world that can be thrown away.
func (t *Trial) aside() *Trial {
	aside := *t
	if t.world != nil {
		aside.world = t.world.Clone()
	}
	return &aside
}

func (t *Trial) callSource(probe *pool.Entry, arguments string) Result {
	source := t.tools.entries[probe.Target]
	if source == nil || source.Kind != pool.Real {
		return refusal("503 Service Unavailable.")
	}
	return t.callReal(source.Tool, arguments)
}

// withNote attaches a note as a server would: as a field of JSON, and as a last line of text.
func withNote(result, note string) string {
	if note == "" {
		return result
	}
	value := tree.Raw(result).Node()
	if value.Is(tree.List) {
		value = tree.NewObject().Set("results", value)
	}
	if !value.Is(tree.Object) {
		return strings.TrimSpace(strings.TrimRight(result, "\n") + "\n\n" + note)
	}
	key := "note"
	for value.Get(key) != nil {
		key = "_" + key
	}
	return string(value.Set(key, tree.NewString(note)).Raw())
}
