package openapi

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// schema is that of a parameter, a body or a response, as plain JSON Schema with no references.
// It drops the properties that are marked with without: readOnly in a request, writeOnly in a response.
func (op operation) schema(owner *tree.Node, reach int, without string) (*tree.Node, error) {
	written, err := op.writtenSchema(owner)
	if !written.Is(tree.Object) {
		return tree.NewObject(), err
	}
	schema, err := op.Inline(written, op.name, reach)
	if err != nil {
		return nil, err
	}
	walk(schema, translate)
	// This comes after all merging, since one part of an allOf may require what another marks.
	walk(schema, func(part *tree.Node) { dropProperties(part, without) })
	return schema, nil
}

// writtenSchema is the owner's own, or that of its JSON media type, or else of the first that has one.
func (op operation) writtenSchema(owner *tree.Node) (schema *tree.Node, err error) {
	if own := owner.Get("schema"); own != nil {
		return own, nil
	}
	content, unreadable := op.Follow(owner.Get("content"), op.name)
	for _, entry := range content.Entries() {
		media, err := op.Follow(entry.Value, op.name)
		if strings.Contains(strings.ToLower(entry.Key), "json") && (err != nil || media.Get("schema") != nil) {
			return media.Get("schema"), err
		}
		schema, unreadable = cmp.Or(schema, media.Get("schema")), cmp.Or(unreadable, err)
	}
	if schema == nil {
		return nil, unreadable
	}
	return schema, nil
}

// walk visits the schemas within an inlined copy, and then the copy itself.
func walk(schema *tree.Node, visit func(*tree.Node)) {
	if !schema.Is(tree.Object) {
		return
	}
	for _, property := range schema.Get("properties").Entries() {
		walk(property.Value, visit)
	}
	for _, key := range []string{"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not"} {
		for _, part := range schema.Get(key).Elements() {
			walk(part, visit)
		}
	}
	visit(schema)
}

// translate rewrites the keywords of OpenAPI's dialect in place.
func translate(schema *tree.Node) {
	tool.MergeAllOf(schema)
	if kind := schema.Get("type"); isTrue(schema.Get("nullable")) && kind.Is(tree.String) {
		schema.Set("type", tree.NewList(kind, tree.NewString("null")))
	}
	for _, keys := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		switch flag, bound := schema.Get(keys[0]), schema.Get(keys[1]); {
		case flag.Is(tree.Bool) && isTrue(flag) && bound != nil:
			schema.Set(keys[0], bound).Delete(keys[1])
		case flag.Is(tree.Bool):
			schema.Delete(keys[0])
		}
	}
	schema.Fields = slices.DeleteFunc(schema.Fields, func(f tree.Field) bool {
		return strings.HasPrefix(f.Key, "x-") || slices.Contains([]string{"nullable", "xml", "externalDocs", "discriminator"}, f.Key)
	})
}

func dropProperties(schema *tree.Node, marked string) {
	for _, property := range slices.Clone(schema.Get("properties").Entries()) {
		if isTrue(property.Value.Get(marked)) {
			schema.Get("properties").Delete(property.Key)
			if required := schema.Get("required"); required != nil {
				required.Items = slices.DeleteFunc(required.Items, named(property.Key))
			}
		}
	}
}
