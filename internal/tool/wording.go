package tool

import (
	"strings"

	"toolcanary/internal/util/tree"
)

// Wording is the text that a retriever ranks the tool by.
func (t Tool) Wording() string {
	return strings.Join(appendWording([]string{t.Name, t.Description}, t.Schema.Node()), " ")
}

// appendWording adds the names, descriptions and choices of a schema's
// parameters. Keywords such as "type" say nothing about what a tool is for.
func appendWording(wording []string, schema *tree.Node) []string {
	wording = append(wording, schema.Get("description").Str())
	for _, choice := range schema.Get("enum").Elements() {
		wording = append(wording, choice.Str())
	}
	if properties := schema.Get("properties"); properties != nil {
		for _, parameter := range properties.Fields {
			wording = appendWording(append(wording, parameter.Key), parameter.Value)
		}
	}
	for _, keyword := range []string{"items", "anyOf", "oneOf", "allOf"} {
		for _, inner := range schema.Get(keyword).Elements() {
			wording = appendWording(wording, inner)
		}
	}
	return wording
}
