package canary

import (
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// unordered spells a value so that a JSON formatter makes no difference to it: with sorted keys, and 1.0 as 1.
func unordered(value tree.Raw) tree.Raw {
	root := value.Node()
	if root == nil {
		return value
	}
	normalize(root)
	return root.Raw()
}

func normalize(n *tree.Node) {
	if n.Is(tree.Number) && strings.ContainsAny(n.Text, ".eE") {
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			n.Text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	slices.SortFunc(n.Fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	for _, field := range n.Fields {
		normalize(field.Value)
	}
	for _, item := range n.Items {
		normalize(item)
	}
}

// restoreKeyOrder gives each unedited JSON value of a probe the key order that its
// source leads to. The order is part of the prompt, and a formatter may have sorted the file.
func restoreKeyOrder(e *pool.Entry, s *slot) {
	restore := func(read *tree.Raw, made tree.Raw) {
		if *read != made && unordered(*read) == unordered(made) {
			*read = made
		}
	}
	restore(&e.OutputSchema, s.source.OutputSchema)
	if e.Schema == s.source.Schema && e.Returns.Arguments == "" {
		return // in order already, and drafting is slow
	}
	d := rules[s.kind].draft(s.source, s.tell)
	restore(&e.Schema, d.schema)
	restore(&e.Returns.Arguments, d.returns.Arguments)
}
