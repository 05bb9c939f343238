package config

import "toolcanary/internal/doc"

// Sources say where the real tools and the cases come from.
type Sources struct {
	Suite string       `json:"suite,omitempty"`
	Tools []ToolSource `json:"tools,omitempty"`
	Cases string       `json:"cases,omitempty"`
}

// ToolSource is one place that real tools come from.
type ToolSource struct {
	File string  `json:"file"`
	At   doc.Pos `json:"-"`
}

// UnmarshalNode also takes a bare path.
func (s *ToolSource) UnmarshalNode(n *doc.Node) error {
	if n.Kind == doc.String {
		*s = ToolSource{File: n.Text, At: n.Pos}
		return nil
	}
	type fields ToolSource
	return doc.Decode(n, (*fields)(s))
}

func (c *Config) resolveSources(root *doc.Node) (err error) {
	if c.Suite != "" {
		if c.Tools != nil || c.Cases != "" {
			return root.PosOf("suite").Fault("suite stands in place of tools and cases", "Keep either suite, or tools and cases.")
		}
		c.Suite, err = doc.Choose(root.Get("suite"), "suite", []string{PaperSuite})
		return err
	}
	if c.Tools == nil || c.Cases == "" {
		return root.Pos.Fault("the config needs both tools and cases", "Add tools: [{file: tools.json}] and cases: cases.yaml, or write suite: paper.")
	}
	for _, source := range c.Tools {
		if source.File == "" {
			return source.At.Fault("this entry of tools names no file", "Write {file: tools.json}.")
		}
	}
	return nil
}
