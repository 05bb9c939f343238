package textcall

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/doc"
)

// kinds is a set of JSON types. The empty set stands for a schema that does not say.
type kinds uint8

func (k kinds) has(kind doc.Kind) bool { return k&(1<<kind) != 0 }

// kindOfType has JSON Schema's names, and those of Python that hand-written schemas use.
var kindOfType = map[string]doc.Kind{
	"null": doc.Null, "boolean": doc.Bool, "integer": doc.Number, "number": doc.Number, "string": doc.String, "array": doc.List, "object": doc.Object,
	"bool": doc.Bool, "int": doc.Number, "float": doc.Number, "str": doc.String, "list": doc.List, "dict": doc.Object,
}

func branchesOf(schema *doc.Node) []*doc.Node {
	return slices.Concat(schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements(), schema.Get("allOf").Elements())
}

func kindsOf(schema *doc.Node) (k kinds) {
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
	if nullable := schema.Get("nullable"); k != 0 && nullable.Is(doc.Bool) && nullable.Text == "true" {
		k |= 1 << doc.Null
	}
	return k
}

// inAnyBranch returns the first part that pick finds in a schema or its branches.
func inAnyBranch(schema *doc.Node, pick func(*doc.Node) *doc.Node) *doc.Node {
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

func propertyOf(schema *doc.Node, key string) *doc.Node {
	return inAnyBranch(schema, func(s *doc.Node) *doc.Node { return s.Get("properties").Get(key) })
}

func itemsOf(schema *doc.Node) *doc.Node {
	return inAnyBranch(schema, func(s *doc.Node) *doc.Node { return s.Get("items") })
}

var paddedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+(?:\.\d+)?)$`)

// typedValue reads a value that was written as bare text, in which 2 may be a number or a string.
// It returns nil for a string. The schema decides; where it leaves a choice, isText does, and then the look of the text.
func typedValue(text string, schema *doc.Node, isText bool) *doc.Node {
	k := kindsOf(schema)
	mayBeText := k == 0 || k.has(doc.String)
	if k == 1<<doc.String || mayBeText && isText {
		return nil
	}
	text = strings.TrimSpace(text)
	if !mayBeText {
		text = paddedNumber.ReplaceAllString(text, "$1$2")
	}
	if word := strings.ToLower(text); word == "true" || word == "false" {
		text = word
	}
	value := doc.Raw(text).Node()
	if value == nil && (k != 0 || text == "None" || startsWithAny(text, "[{")) {
		value = pythonValue(text)
	}
	if value == nil || value.Kind == doc.String || k != 0 && mayBeText && !k.has(value.Kind) {
		return nil
	}
	return value
}
