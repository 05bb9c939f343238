// Package tool holds a tool's definition and reads lists of them in the MCP,
// OpenAI and Anthropic forms.
package tool

import "toolcanary/internal/util/tree"

// Tool is a definition that can be offered to a model.
type Tool struct {
	// Name is as its owner spells it. WireNames and Spellings give the spelling sent to a server.
	Name string `json:"name"`
	// SentAs is what a model sees in place of Name: for tools of one name that are never offered together, and for a renamed tool whose cases keep the old name.
	SentAs      string `json:"sent_as,omitempty"`
	Description string `json:"description"`
	// Schema always has "type":"object" and "properties", no $ref, and no union at its root.
	Schema       tree.Raw `json:"schema"`
	OutputSchema tree.Raw `json:"output_schema,omitempty"`
	// Uncut is nil if Schema says all that its source did.
	Uncut *Uncut `json:"-"`
	// ReadOnly is MCP's readOnlyHint. Without one, it is false under destructiveHint: true, and otherwise nil.
	ReadOnly *bool `json:"read_only,omitempty"`
	// OtherAnnotations is an object of the rest of MCP's annotations. They are kept and compared, and decide nothing.
	OtherAnnotations tree.Raw `json:"other_annotations,omitempty"`
	// Deprecated is set where the tool's source marks it so, as OpenAPI can.
	Deprecated bool     `json:"deprecated,omitempty"`
	Group      string   `json:"group,omitempty"`
	At         tree.Pos `json:"-"`
}

// Names lists the names of tools, in order.
func Names(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

// Required lists the parameters that a call must give.
func (t Tool) Required() []string {
	var names []string
	for _, name := range t.Schema.Node().Get("required").Elements() {
		names = append(names, name.Text)
	}
	return names
}

// Parameters returns each top-level parameter with its schema, in order.
func (t Tool) Parameters() []tree.Field {
	if properties := t.Schema.Node().Get("properties"); properties != nil {
		return properties.Fields
	}
	return nil
}
