package bundled

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// maxArgsBytes bounds the work and the memory of any one call.
const maxArgsBytes = 64 << 10

// schema is the part of a tool's input schema that its arguments are held to.
type schema struct {
	Properties map[string]struct{ Type string }
	Required   []string
}

var schemas = sync.OnceValue(func() map[string]schema {
	var list struct {
		Tools []struct {
			Name        string
			InputSchema schema
		}
	}
	mustLoad("tools.json", json.Unmarshal(Tools(), &list))
	byTool := map[string]schema{}
	for _, tool := range list.Tools {
		byTool[tool.Name] = tool.InputSchema
	}
	return byTool
})

// args holds a call's arguments by name, each in the map of its declared type.
type args struct {
	text   map[string]string
	number map[string]float64
}

// parseArgs takes "5" for 5 and 5 for "5", and ignores nulls and unknown names:
// the suite measures the choice of tool, not the spelling of its arguments.
func parseArgs(s schema, raw json.RawMessage) (args, error) {
	if len(raw) > maxArgsBytes {
		return args{}, fmt.Errorf("the arguments are larger than %d bytes", maxArgsBytes)
	}
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &given) != nil {
		return args{}, errors.New("the arguments must be a JSON object")
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, name := range s.Required {
		if given[name] == nil {
			return args{}, fmt.Errorf("missing required parameter %q", name)
		}
	}

	a := args{text: map[string]string{}, number: map[string]float64{}}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		value, ok := given[name]
		if !ok {
			continue
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		if s.Properties[name].Type == "string" {
			a.text[name] = text
			continue
		}
		if a.number[name], ok = parseNumber(text); !ok {
			return args{}, fmt.Errorf("parameter %q must be a number, not %.60q", name, text)
		}
	}
	return a, nil
}

// fold makes a name comparable whatever its letter case and spacing.
func fold(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(name)), " ")
}
