package tool

import "toolcanary/internal/util/tree"

// Snapshot writes tools as an MCP tools/list result, from which FromList reads the same tools.
// Their servers' instructions, if there are any, go before them.
func Snapshot(tools []Tool, instructions string) ([]byte, error) {
	type annotations struct {
		ReadOnly *bool `json:"readOnlyHint,omitempty"`
	}
	type meta struct {
		Group      string `json:"group,omitempty"`
		Deprecated bool   `json:"deprecated,omitempty"`
	}
	type entry struct {
		Name        string      `json:"name"`
		Description string      `json:"description"`
		Input       tree.Raw    `json:"inputSchema"`
		Output      tree.Raw    `json:"outputSchema,omitempty"`
		Annotations annotations `json:"annotations,omitzero"`
		Meta        meta        `json:"_meta,omitzero"`
	}
	entries := make([]entry, len(tools))
	for i, t := range tools {
		entries[i] = entry{t.Name, t.Description, t.Schema, t.OutputSchema, annotations{t.ReadOnly}, meta{t.Group, t.Deprecated}}
	}
	return tree.Indented(struct {
		Instructions string  `json:"instructions,omitempty"`
		Tools        []entry `json:"tools"`
	}{instructions, entries})
}
