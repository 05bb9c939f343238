package suite

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// Ref names a tool and, for tools that dispatch on an argument, values that the call must have.
type Ref struct {
	Tool string   `json:"tool"`
	Args tree.Raw `json:"args,omitempty"`
	At   tree.Pos `json:"-"`
	// Schema is the tool's, once WithSchemas has set it.
	Schema *tree.Node `json:"-"`
}

// UnmarshalNode reads a bare name, or {tool, args}.
func (r *Ref) UnmarshalNode(n *tree.Node) error {
	if n.Kind != tree.Object && n.Kind != tree.List {
		*r = Ref{Tool: strings.TrimSpace(n.Text), At: n.Pos}
		return nil
	}
	type fields Ref
	return tree.Decode(n, (*fields)(r))
}

// AnyArguments stands for a call whose arguments are not known. Only a Ref with no Args matches it.
const AnyArguments = "null"

// Matches reports whether a call to tool, with arguments as JSON, is the one r names. No text at all stands for {}.
func (r Ref) Matches(tool, arguments string) bool {
	return r.Tool == tool && (r.Args == "" || holds(tree.Raw(cmp.Or(strings.TrimSpace(arguments), "{}")).Node(), r.Args.Node(), r.Schema))
}

// Refs is a set of calls.
type Refs []Ref

// Match reports whether the call is in the set.
func (refs Refs) Match(tool, arguments string) bool {
	return slices.ContainsFunc(refs, func(r Ref) bool { return r.Matches(tool, arguments) })
}

// Names reports whether the set mentions tool, with any arguments.
func (refs Refs) Names(tool string) bool {
	return slices.ContainsFunc(refs, func(r Ref) bool { return r.Tool == tool })
}

// Tools lists the tools that the set mentions, each once, in order.
func (refs Refs) Tools() (names []string) {
	for _, r := range refs {
		if !slices.Contains(names, r.Tool) {
			names = append(names, r.Tool)
		}
	}
	return names
}
