package suite

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"toolcanary/internal/util/tree"
)

// squeeze drops what BFCL's checker overlooks in a text.
var squeeze = strings.NewReplacer(" ", "", ",", "", ".", "", "/", "", "-", "", "_", "", "*", "", "^", "", "'", `"`)

// looselySame is lenient on spelling and strict on types: "New York" is "new-york", and "5" is not 5.
func looselySame(got, want *tree.Node) bool {
	switch {
	case got.Kind != want.Kind:
		return got.Is(tree.List) && len(got.Items) == 0 && isBlank(want)
	case want.Is(tree.String):
		return strings.EqualFold(squeeze.Replace(norm.NFC.String(got.Text)), squeeze.Replace(norm.NFC.String(want.Text)))
	case want.Is(tree.List):
		return slices.EqualFunc(got.Items, want.Items, looselySame)
	case want.Is(tree.Object):
		return !slices.ContainsFunc(got.Fields, func(f tree.Field) bool { return want.Get(f.Key) == nil }) &&
			!slices.ContainsFunc(want.Fields, func(f tree.Field) bool { return !amongAlternatives(got.Get(f.Key), f.Value) })
	}
	return holds(got, want, nil)
}

func amongAlternatives(got, alternatives *tree.Node) bool {
	choices := alternatives.Items
	if !alternatives.Is(tree.List) {
		choices = []*tree.Node{alternatives}
	}
	if got == nil {
		return slices.ContainsFunc(choices, isBlank)
	}
	return slices.ContainsFunc(choices, func(choice *tree.Node) bool { return looselySame(got, choice) })
}

func isBlank(n *tree.Node) bool { return n.Is(tree.String) && n.Text == "" }
