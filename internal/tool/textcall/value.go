package textcall

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// kinds is a set of JSON types. The empty set stands for a schema that does not say.
type kinds uint8

func (k kinds) has(kind tree.Kind) bool { return k&(1<<kind) != 0 }

// kindOfType has JSON Schema's names, and those of Python that hand-written schemas use.
var kindOfType = map[string]tree.Kind{
	"null": tree.Null, "boolean": tree.Bool, "integer": tree.Number, "number": tree.Number, "string": tree.String, "array": tree.List, "object": tree.Object,
	"bool": tree.Bool, "int": tree.Number, "float": tree.Number, "str": tree.String, "list": tree.List, "dict": tree.Object,
}

func branchesOf(schema *tree.Node) []*tree.Node {
	return slices.Concat(schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements(), schema.Get("allOf").Elements())
}

func kindsOf(schema *tree.Node) (k kinds) {
	for _, name := range schema.Get("type").Elements() {
		if kind, known := kindOfType[name.Str()]; known {
			k |= 1 << kind
		}
	}
	if k == 0 {
		for _, value := range slices.Concat(schema.Get("enum").Elements(), schema.Get("const").Elements()) {
			k |= 1 << value.Kind
		}
		for _, branch := range branchesOf(schema) {
			k |= kindsOf(branch)
		}
	}
	if nullable := schema.Get("nullable"); k != 0 && nullable.Is(tree.Bool) && nullable.Text == "true" {
		k |= 1 << tree.Null
	}
	return k
}

// inAnyBranch returns the first part that pick finds in a schema or its branches.
func inAnyBranch(schema *tree.Node, pick func(*tree.Node) *tree.Node) *tree.Node {
	if part := pick(schema); part != nil {
		return part
	}
	for _, branch := range branchesOf(schema) {
		if part := inAnyBranch(branch, pick); part != nil {
			return part
		}
	}
	return nil
}

func propertyOf(schema *tree.Node, key string) *tree.Node {
	return inAnyBranch(schema, func(s *tree.Node) *tree.Node { return s.Get("properties").Get(key) })
}

func itemsOf(schema *tree.Node) *tree.Node {
	return inAnyBranch(schema, func(s *tree.Node) *tree.Node { return s.Get("items") })
}

var paddedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+(?:\.\d+)?)$`)

// typedValue reads a value that was written as bare text, in which 2 may be a number or a string.
// It returns nil for a string. The schema decides; where it leaves a choice, isText does, and then the look of the text.
func typedValue(text string, schema *tree.Node, isText bool) *tree.Node {
	k := kindsOf(schema)
	mayBeText := k == 0 || k.has(tree.String)
	if k == 1<<tree.String || mayBeText && isText {
		return nil
	}
	text = strings.TrimSpace(text)
	if !mayBeText {
		text = paddedNumber.ReplaceAllString(text, "$1$2")
	}
	if word := strings.ToLower(text); word == "true" || word == "false" {
		text = word
	}
	value := tree.Raw(text).Node()
	if value == nil && (k != 0 || text == "None" || startsWithAny(text, "[{")) {
		value = pythonValue(text)
	}
	if value == nil || value.Kind == tree.String || k != 0 && mayBeText && !k.has(value.Kind) {
		return nil
	}
	return value
}
