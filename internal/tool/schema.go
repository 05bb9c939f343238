package tool

import (
	"fmt"
	"slices"

	"toolcanary/internal/util/tree"
)

// InputSchema brings the parameter schema of the named tool to the form that every
// server takes: an object with "properties", no references, and no union at its root.
func InputSchema(name string, written *tree.Node) (tree.Raw, error) {
	notAnObject := func(at tree.Pos) error {
		return at.Fault(fmt.Sprintf("the parameters of %q are not the JSON schema of an object", name),
			`Write {"type": "object", "properties": {...}, "required": [...]}.`)
	}
	if !written.Is(tree.Object) {
		return "", notAnObject(written.Pos)
	}
	schema, err := inlineReferences(name, written)
	if err != nil {
		return "", err
	}
	if !simplify(schema) {
		return "", notAnObject(schema.PosOf("type"))
	}
	if schema.Get("type") == nil {
		schema.Fields = slices.Insert(schema.Fields, 0, tree.Field{Key: "type", Value: tree.NewString("object")})
	}
	switch properties := schema.Get("properties"); {
	case properties == nil || properties.Is(tree.Null) || properties.Is(tree.List) && len(properties.Items) == 0: // as PHP writes an empty object
		schema.Set("properties", tree.NewObject())
	case !properties.Is(tree.Object):
		return "", notAnObject(properties.Pos)
	}
	if required := schema.Get("required"); required.Is(tree.Null) {
		schema.Delete("required")
	} else if required != nil && !required.Is(tree.List) {
		return "", notAnObject(required.Pos)
	}
	flattenRoot(schema)
	return schema.Raw(), nil
}
