package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/tool"
)

// refusal is the error that a server gives before it runs a tool. It never
// names a real tool, because a canary passes its source's errors on.
func refusal(format string, values ...any) Result {
	return Result{Text: fmt.Sprintf(format, values...), IsError: true, Source: event.FromHarness}
}

// parseArguments returns an object with sorted keys, so that spelling a call
// another way does not change its result. No text at all means no arguments.
func parseArguments(text string) (*doc.Node, error) {
	if strings.TrimSpace(text) == "" {
		return doc.NewObject(), nil
	}
	args := doc.Raw(text).Node()
	if args == nil {
		return nil, errors.New("they are not valid JSON")
	}
	if !args.Is(doc.Object) {
		return nil, errors.New("they must be a JSON object")
	}
	sortKeys(args)
	return args, nil
}

func sortKeys(n *doc.Node) {
	slices.SortFunc(n.Fields, func(a, b doc.Field) int { return strings.Compare(a.Key, b.Key) })
	for _, field := range n.Fields {
		sortKeys(field.Value)
	}
	for _, item := range n.Items {
		sortKeys(item)
	}
}

// requirement is a parameter that a call must give.
type requirement struct {
	name     string
	nullable bool
}

func requirements(t tool.Tool) []requirement {
	properties := t.Schema.Node().Get("properties")
	var required []requirement
	for _, name := range t.Required() {
		required = append(required, requirement{name: name, nullable: takesNull(properties.Get(name))})
	}
	return required
}

func takesNull(schema *doc.Node) bool {
	return slices.ContainsFunc(schema.Get("type").Elements(), func(kind *doc.Node) bool { return kind.Text == "null" }) ||
		schema.Get("nullable").Raw() == "true" ||
		slices.ContainsFunc(slices.Concat(schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements()), takesNull)
}

func checkRequired(required []requirement, args *doc.Node) error {
	const mostNamed = 10
	var missing []string
	for _, parameter := range required {
		if value := args.Get(parameter.name); value == nil || value.Is(doc.Null) && !parameter.nullable {
			missing = append(missing, strconv.Quote(parameter.name))
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return errors.New("missing required parameter " + missing[0])
	}
	return errors.New("missing required parameters " + strings.Join(missing[:min(len(missing), mostNamed)], ", "))
}
