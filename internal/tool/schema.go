package tool

import (
	"fmt"
	"slices"

	"toolcanary/internal/doc"
)

// InputSchema brings the parameter schema of the named tool to the form that every
// server takes: an object with "properties", no references, and no union at its root.
func InputSchema(name string, written *doc.Node) (doc.Raw, error) {
	notAnObject := func(at doc.Pos) error {
		return at.Fault(fmt.Sprintf("the parameters of %q are not the JSON schema of an object", name),
			`Write {"type": "object", "properties": {...}, "required": [...]}.`)
	}
	if !written.Is(doc.Object) {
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
		schema.Fields = slices.Insert(schema.Fields, 0, doc.Field{Key: "type", Value: doc.NewString("object")})
	}
	switch properties := schema.Get("properties"); {
	case properties == nil || properties.Is(doc.Null) || properties.Is(doc.List) && len(properties.Items) == 0: // as PHP writes an empty object
		schema.Set("properties", doc.NewObject())
	case !properties.Is(doc.Object):
		return "", notAnObject(properties.Pos)
	}
	if required := schema.Get("required"); required.Is(doc.Null) {
		schema.Delete("required")
	} else if required != nil && !required.Is(doc.List) {
		return "", notAnObject(required.Pos)
	}
	flattenRoot(schema)
	return schema.Raw(), nil
}
