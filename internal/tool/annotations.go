package tool

import (
	"cmp"

	"toolcanary/internal/util/tree"
)

// readAnnotations takes MCP's annotations, which may be nil, in one order and spelling.
func (t *Tool) readAnnotations(written *tree.Node) {
	if hint := member(written, "readOnlyHint"); hint.Is(tree.Bool) {
		t.ReadOnly = new(hint.Raw() == "true")
	} else if member(written, "destructiveHint").Raw() == "true" {
		t.ReadOnly = new(false)
	}
	others := tree.NewObject()
	for _, key := range []string{"destructiveHint", "idempotentHint", "openWorldHint", "title"} {
		if value := member(written, key); value != nil {
			t.OtherAnnotations = others.Set(key, value).Raw()
		}
	}
}

// annotations are all of them, as MCP writes them.
func (t Tool) annotations() *tree.Node {
	all := tree.NewObject()
	if t.ReadOnly != nil {
		all.Set("readOnlyHint", tree.Raw(tree.Compact(*t.ReadOnly)).Node())
	}
	return overlay(all, cmp.Or(t.OtherAnnotations.Node(), tree.NewObject()))
}

// Marks is an object of the tool's annotations, and of deprecated if its source says so.
func (t Tool) Marks() tree.Raw {
	marks := t.annotations()
	if t.Deprecated {
		marks.Set("deprecated", tree.Raw("true").Node())
	}
	return marks.Raw()
}
