package openapi

import (
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/tool"
)

// schema turns OpenAPI's dialect into plain JSON Schema with no references.
// It drops the properties that are marked with without: readOnly in a request, writeOnly in a response.
func (op operation) schema(written *doc.Node, reach int, without string) (*doc.Node, error) {
	if !written.Is(doc.Object) {
		return doc.NewObject(), nil
	}
	schema, err := tool.InlineFrom(op.root, written, op.name, reach)
	if err == nil {
		translate(schema, without)
	}
	return schema, err
}

// translate changes an inlined copy in place.
func translate(schema *doc.Node, without string) {
	if !schema.Is(doc.Object) {
		return
	}
	for _, property := range fields(schema.Get("properties")) {
		translate(property.Value, without)
	}
	for _, key := range []string{"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not"} {
		for _, part := range schema.Get(key).Elements() {
			translate(part, without)
		}
	}
	mergeAllOf(schema)
	dropProperties(schema, without)
	if kind := schema.Get("type"); isTrue(schema.Get("nullable")) && kind.Is(doc.String) {
		schema.Set("type", doc.NewList(kind, doc.NewString("null")))
	}
	for _, keys := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		switch flag, bound := schema.Get(keys[0]), schema.Get(keys[1]); {
		case flag.Is(doc.Bool) && isTrue(flag) && bound != nil:
			schema.Set(keys[0], bound).Delete(keys[1])
		case flag.Is(doc.Bool):
			schema.Delete(keys[0])
		}
	}
	schema.Fields = slices.DeleteFunc(schema.Fields, func(f doc.Field) bool {
		return strings.HasPrefix(f.Key, "x-") || slices.Contains([]string{"nullable", "xml", "externalDocs", "discriminator"}, f.Key)
	})
}

func dropProperties(schema *doc.Node, marked string) {
	for _, property := range slices.Clone(fields(schema.Get("properties"))) {
		if isTrue(property.Value.Get(marked)) {
			schema.Get("properties").Delete(property.Key)
			if required := schema.Get("required"); required != nil {
				required.Items = slices.DeleteFunc(required.Items, named(property.Key))
			}
		}
	}
}

// mergeAllOf writes inheritance as one schema, which is all that many servers' grammars take.
// It leaves alone parts that say different things under one keyword.
func mergeAllOf(schema *doc.Node) {
	parts := schema.Get("allOf").Elements()
	if len(parts) == 0 {
		return
	}
	merged := doc.NewObject()
	for _, part := range append(parts, schema) {
		for _, field := range part.Fields {
			switch old := merged.Get(field.Key); {
			case part == schema && field.Key == "allOf":
			case old == nil, slices.Contains([]string{"description", "title", "example"}, field.Key), strings.HasPrefix(field.Key, "x-"):
				merged.Set(field.Key, field.Value.Clone())
			case field.Key == "properties" && old.Is(doc.Object):
				for _, property := range field.Value.Fields {
					old.Set(property.Key, overlaid(old.Get(property.Key), property.Value))
				}
			case field.Key == "required" && old.Is(doc.List):
				old.Items = append(old.Items, slices.DeleteFunc(field.Value.Elements(), func(n *doc.Node) bool { return slices.ContainsFunc(old.Items, named(n.Text)) })...)
			case old.Raw() != field.Value.Raw():
				return
			}
		}
	}
	schema.Fields = merged.Fields
}

// overlaid is an inherited property with what its heir says of it.
func overlaid(inherited, own *doc.Node) *doc.Node {
	if !inherited.Is(doc.Object) {
		return own.Clone()
	}
	for _, field := range own.Fields {
		inherited.Set(field.Key, field.Value)
	}
	return inherited
}
