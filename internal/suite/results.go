package suite

import "toolcanary/internal/util/tree"

// Canned is what a real tool returns in one case.
type Canned struct {
	Ref
	Result tree.Raw `json:"result,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// UnmarshalNode hides Ref's, which would know nothing of the result.
func (c *Canned) UnmarshalNode(n *tree.Node) error {
	var fields struct {
		Tool   string   `json:"tool"`
		Args   tree.Raw `json:"args"`
		Result tree.Raw `json:"result"`
		Error  string   `json:"error"`
	}
	err := tree.Decode(n, &fields)
	*c = Canned{Ref: Ref{Tool: fields.Tool, Args: fields.Args, At: n.Pos}, Result: fields.Result, Error: fields.Error}
	return err
}

// Text is what the model reads: the error, a string as it is, or any other value as JSON.
func (c Canned) Text() string {
	if c.Error != "" {
		return c.Error
	}
	if value := c.Result.Node(); value.Is(tree.String) {
		return value.Text
	}
	return string(c.Result)
}

// Results are a case's canned results.
type Results []Canned

// UnmarshalNode reads a list of entries, or a mapping from tool to result.
func (r *Results) UnmarshalNode(n *tree.Node) error {
	if n.Kind != tree.Object {
		return tree.Decode(n, (*[]Canned)(r))
	}
	for _, field := range n.Fields {
		canned := Canned{Ref: Ref{Tool: field.Key, At: field.Pos}}
		if err := tree.Decode(field.Value, &canned.Result); err != nil {
			return err
		}
		*r = append(*r, canned)
	}
	return nil
}

// Find returns the first entry that matches the call.
func (r Results) Find(tool, arguments string) (Canned, bool) {
	for _, canned := range r {
		if canned.Matches(tool, arguments) {
			return canned, true
		}
	}
	return Canned{}, false
}
