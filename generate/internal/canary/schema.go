package canary

import (
	"slices"

	"toolcanary/internal/util/tree"
)

// renameProperties renames an object's own properties wherever its schema names
// them, and removes those whose new name is "". Nested objects keep theirs.
func renameProperties(schema *tree.Node, renamed map[string]string) {
	for _, keyword := range schema.Fields {
		value := keyword.Value
		switch keyword.Key {
		case "properties":
			renameKeys(value, renamed)
		case "required":
			renameItems(value, renamed)
		case "dependentRequired", "dependentSchemas", "dependencies":
			renameKeys(value, renamed)
			for _, dependent := range value.Fields {
				renameItems(dependent.Value, renamed)
				renameProperties(dependent.Value, renamed)
			}
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			for _, branch := range value.Elements() {
				renameProperties(branch, renamed)
			}
		case "default", "example", "examples":
			for _, arguments := range value.Elements() {
				renameKeys(arguments, renamed)
			}
		}
	}
}

func renameKeys(object *tree.Node, renamed map[string]string) {
	object.Fields = slices.DeleteFunc(object.Fields, func(f tree.Field) bool { return removed(f.Key, renamed) })
	for i, field := range object.Fields {
		if other, ok := renamed[field.Key]; ok {
			object.Fields[i].Key = other
		}
	}
}

func renameItems(list *tree.Node, renamed map[string]string) {
	list.Items = slices.DeleteFunc(list.Items, func(item *tree.Node) bool { return removed(item.Text, renamed) })
	for _, item := range list.Items {
		if other, ok := renamed[item.Text]; ok {
			item.Text = other
		}
	}
}

func removed(key string, renamed map[string]string) bool {
	other, ok := renamed[key]
	return ok && other == ""
}

// rewriteDescriptions rewrites the descriptions of a tool's schema and of its own parameters.
func rewriteDescriptions(schema *tree.Node, rewrite func(string) string) {
	described := []*tree.Node{schema}
	for _, p := range schema.Get("properties").Fields {
		described = slices.Concat(described, []*tree.Node{p.Value}, branches(p.Value))
	}
	for _, node := range described {
		if description := node.Get("description"); description.Is(tree.String) {
			description.Text = rewrite(description.Text)
		}
	}
}

func branches(schema *tree.Node) []*tree.Node {
	return slices.Concat(schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements())
}

// firstBranch folds allOf, and the first alternative that is not null, into one plain schema.
func firstBranch(schema *tree.Node) *tree.Node {
	parts := schema.Get("allOf").Elements()
	alternatives := branches(schema)
	if i := slices.IndexFunc(alternatives, func(b *tree.Node) bool { return b.Get("type").Str() != "null" }); i >= 0 {
		parts = append(parts, alternatives[i])
	}
	if len(parts) == 0 {
		return schema
	}
	folded := schema.Clone()
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		folded.Delete(keyword)
	}
	for _, part := range parts {
		for _, keyword := range firstBranch(part).Clone().Fields {
			switch own := folded.Get(keyword.Key); {
			case own == nil:
				folded.Set(keyword.Key, keyword.Value)
			case keyword.Key == "required":
				own.Items = append(own.Items, keyword.Value.Items...)
			case keyword.Key == "properties":
				own.Fields = append(own.Fields, slices.DeleteFunc(keyword.Value.Fields, func(f tree.Field) bool { return own.Get(f.Key) != nil })...)
			}
		}
	}
	return folded
}

// typeOf is a plain schema's first type that is not null. One that names none is judged by its keywords.
func typeOf(schema *tree.Node) string {
	for _, kind := range schema.Get("type").Elements() {
		if kind.Text != "null" {
			return kind.Text
		}
	}
	switch {
	case schema.Get("properties") != nil:
		return "object"
	case schema.Get("items") != nil:
		return "array"
	}
	return "string"
}

// properties returns the properties of a plain schema, and requiredOf those that it requires.
func properties(schema *tree.Node) []tree.Field {
	if all := schema.Get("properties"); all != nil {
		return all.Fields
	}
	return nil
}

func requiredOf(schema *tree.Node) []tree.Field {
	wanted := map[string]bool{}
	for _, key := range schema.Get("required").Elements() {
		wanted[key.Text] = true
	}
	var required []tree.Field
	for _, p := range properties(schema) {
		if wanted[p.Key] {
			required, wanted[p.Key] = append(required, p), false
		}
	}
	for _, key := range schema.Get("required").Elements() {
		if wanted[key.Text] { // required, but never described
			required, wanted[key.Text] = append(required, tree.Field{Key: key.Text, Value: tree.NewObject()}), false
		}
	}
	return required
}
