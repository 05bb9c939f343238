package tool

import (
	"slices"

	"toolcanary/internal/doc"
)

// Requirements are the parameters that a call must give.
type Requirements []requirement

type requirement struct {
	name     string
	nullable bool
}

// Requirements reads the schema once, for checking many calls.
func (t Tool) Requirements() (required Requirements) {
	properties := t.Schema.Node().Get("properties")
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

// Missing lists those that arguments lack. A null is no value, unless the schema allows it.
func (required Requirements) Missing(arguments *doc.Node) (names []string) {
	for _, parameter := range required {
		if value := arguments.Get(parameter.name); value == nil || value.Is(doc.Null) && !parameter.nullable {
			names = append(names, parameter.name)
		}
	}
	return names
}
