package tool

import (
	"fmt"

	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// snapshotUncut goes with a schema whose cycles are cut, which is saved as it is sent. Of is a hash of that schema:
// once a user has edited it, it is what the tool takes.
type snapshotUncut struct {
	Of     string   `json:"of"`
	Schema tree.Raw `json:"schema"`
}

// savedUncut reads a snapshotUncut, which may be nil.
func savedUncut(t Tool, saved *tree.Node) *Uncut {
	if !saved.Get("schema").Is(tree.Object) || saved.Get("of").Str() != digest.Of(string(t.Schema)) {
		return nil
	}
	uncut, _ := schemaDocument(saved.Get("schema")).uncut(t.Name) // Snapshot wrote it, unless the key is another program's
	return uncut
}

// ErrSnapshotTooLarge is for a snapshot that could not be read again. Each tool in one has its own copy of the definitions that it needs.
var ErrSnapshotTooLarge = fault.Input("", fmt.Sprintf("a snapshot of these tools would be over the limit of %d MiB", tree.MaxFileBytes>>20),
	"Name their source itself under tools in the config, or keep fewer of them with only.")

// Snapshot writes tools as an MCP tools/list result, from which FromList reads the same tools.
// Their servers' instructions, if there are any, go before them.
func Snapshot(tools []Tool, instructions string) ([]byte, error) {
	type meta struct {
		Group      string        `json:"group,omitempty"`
		Deprecated bool          `json:"deprecated,omitempty"`
		Uncut      snapshotUncut `json:"uncut,omitzero"`
		InCases    string        `json:"name_in_cases,omitempty"`
	}
	type entry struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Input       tree.Raw `json:"inputSchema"`
		Output      tree.Raw `json:"outputSchema,omitempty"`
		Annotations tree.Raw `json:"annotations,omitempty"`
		Meta        meta     `json:"_meta,omitzero"`
	}
	entries, size := make([]entry, len(tools)), 0
	for i, t := range tools {
		entries[i] = entry{t.Name, t.Description, t.Schema, t.OutputSchema, "", meta{Group: t.Group, Deprecated: t.Deprecated}}
		if all := t.annotations(); len(all.Fields) > 0 {
			entries[i].Annotations = all.Raw()
		}
		if t.SentAs != "" {
			entries[i].Name, entries[i].Meta.InCases = t.SentAs, t.Name
		}
		if t.IsOverBound() || len(t.Schema) > DefaultSchemaBytes { // it is cut again when it is read
			entries[i].Input = t.ExactSchema()
		} else if t.Uncut != nil {
			entries[i].Meta.Uncut = snapshotUncut{digest.Of(string(t.Schema)), t.ExactSchema()}
		}
		if size += len(entries[i].Input) + len(entries[i].Meta.Uncut.Schema); size > tree.MaxFileBytes {
			return nil, ErrSnapshotTooLarge
		}
	}
	content, err := tree.Indented(struct {
		Instructions string  `json:"instructions,omitempty"`
		Tools        []entry `json:"tools"`
	}{instructions, entries})
	if len(content) > tree.MaxFileBytes {
		return nil, ErrSnapshotTooLarge
	}
	return content, err
}

// HasParametersOf reports whether a tool that was read from a file takes the same arguments as now, which may have another bound.
func (t Tool) HasParametersOf(now Tool) bool {
	same := func(now Tool) bool {
		return t.Schema == now.Schema && (t.Uncut == nil || t.ExactSchema() == now.ExactSchema())
	}
	if same(now) {
		return true
	}
	// Saving may respell the definitions of a schema that is cut.
	content, _ := Snapshot([]Tool{now}, "")
	saved, _ := FromList(tree.Raw(content).Node())
	return len(saved) == 1 && same(saved[0])
}
