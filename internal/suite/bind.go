package suite

import (
	"regexp"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// Binding names a value by where it stands in a tool's result, so that a case need not know the value.
type Binding struct {
	Tool string `json:"tool"`
	// Path leads into a JSON result, as in customers[0].id. A list that is given no index stands for each of its items.
	Path string `json:"path,omitempty"`
	// Pattern picks the value out of a text: its first group, or else the whole match.
	Pattern string   `json:"pattern,omitempty"`
	At      tree.Pos `json:"-"`
}

// Finder returns a function that lists the bound values in a result. The binding must have been checked.
func (b Binding) Finder() func(result string) []*tree.Node {
	steps := strings.FieldsFunc(strings.TrimPrefix(b.Path, "$."), func(r rune) bool { return strings.ContainsRune(".[]", r) })
	pattern := regexp.MustCompile(b.Pattern)
	return func(result string) []*tree.Node {
		values := []*tree.Node{tree.NewString(result)}
		if b.Path != "" {
			values = follow(tree.Raw(result).Node(), steps)
		}
		if b.Pattern == "" {
			return values
		}
		var picked []*tree.Node
		for _, value := range values {
			for _, match := range pattern.FindAllStringSubmatch(TextOf(value), -1) {
				picked = append(picked, tree.NewString(match[min(1, len(match)-1)]))
			}
		}
		return picked
	}
}

func follow(n *tree.Node, steps []string) (found []*tree.Node) {
	switch {
	case n == nil:
		return nil
	case len(steps) == 0:
		return append([]*tree.Node{n}, n.Items...)
	case !n.Is(tree.List):
		return follow(n.Get(steps[0]), steps[1:])
	}
	if i, err := strconv.Atoi(steps[0]); err == nil {
		if i < 0 || i >= len(n.Items) {
			return nil
		}
		return follow(n.Items[i], steps[1:])
	}
	if steps[0] == "*" {
		steps = steps[1:]
	}
	for _, item := range n.Items {
		found = append(found, follow(item, steps)...)
	}
	return found
}
