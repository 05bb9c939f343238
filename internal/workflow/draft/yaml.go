package draft

import (
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// longKeys go last, so that a reviewer meets the answer before pages of conversation.
var longKeys = []string{"system", "messages", "results"}

// node is the case as a person would write it.
func (d draft) node() *tree.Node {
	n := tree.Raw(tree.Compact(d.Case)).Node()
	if n == nil {
		return nil // nested too deeply
	}
	if d.Correct == nil {
		n.Delete("correct")
	}
	for _, key := range []string{"first", "forbidden", "neutral", "denied"} {
		shortenRefs(n.Get(key))
	}
	for _, step := range n.Get("correct").Elements() {
		if shortenRefs(step); len(step.Items) == 1 {
			*step = *step.Items[0]
		}
	}
	slices.SortStableFunc(n.Fields, func(a, b tree.Field) int { return slices.Index(longKeys, a.Key) - slices.Index(longKeys, b.Key) })
	return n
}

// shortenRefs gives a call with no arguments as its tool's name.
func shortenRefs(list *tree.Node) {
	for _, ref := range list.Elements() {
		if len(ref.Fields) == 1 {
			*ref = *ref.Fields[0].Value
		}
	}
}

// yaml is the case as an item of a list, after its notes.
func (d draft) yaml(n *tree.Node, indent string) string {
	var out strings.Builder
	out.WriteString("\n")
	for _, note := range d.notes {
		out.WriteString(indent + "# " + tree.YAMLComment(note) + "\n")
	}
	writeItem(&out, n, indent, d.placeholders)
	return out.String()
}

func writeItem(out *strings.Builder, n *tree.Node, indent string, placeholders map[string]string) {
	lead := "- "
	for _, field := range n.Fields {
		out.WriteString(indent + lead + field.Key + ":")
		lead = "  "
		switch {
		case slices.Contains(longKeys, field.Key) && field.Value.Is(tree.List):
			out.WriteString("\n")
			for _, item := range field.Value.Items {
				writeItem(out, item, indent+"    ", nil)
			}
		case placeholders[field.Key] != "":
			out.WriteString(" " + tree.FlowYAML(field.Value) + " # PLACEHOLDER: " + placeholders[field.Key] + "\n")
		default:
			out.WriteString(" " + tree.YAMLValue(field.Value, indent+"    ") + "\n")
		}
	}
}
