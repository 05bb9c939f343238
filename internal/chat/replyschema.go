package chat

import (
	"toolcanary/internal/doc"
	"toolcanary/internal/tool"
)

// replyChoices lists the schemas of a call to each tool, and of an answer.
func replyChoices(tools []tool.Tool) *doc.Node {
	choices := doc.NewList()
	for _, t := range tools {
		name := doc.NewObject().Set("const", doc.NewString(t.Name))
		choices.Items = append(choices.Items, closedObject(doc.NewObject().Set("tool", name).Set("arguments", shapeOnly(t.Schema.Node()))))
	}
	answer := doc.NewObject().Set("answer", doc.NewObject().Set("type", doc.NewString("string")))
	choices.Items = append(choices.Items, closedObject(answer))
	return choices
}

// exactSchema allows just those replies. A server's grammar then keeps even a small model to the chosen tool's arguments.
func exactSchema(choices *doc.Node) doc.Raw {
	return spellOut(doc.NewObject().Set("type", doc.NewString("object")).Set("anyOf", choices)).Raw()
}

// flatSchema is the nearest that OpenAI takes, with no anyOf at the root. It cannot tie the arguments to the tool.
func flatSchema(tools []tool.Tool) doc.Raw {
	text := func() *doc.Node { return doc.NewObject().Set("type", doc.NewString("string")) }
	properties := doc.NewObject()
	if len(tools) > 0 {
		names, shapes, seen := doc.NewList(), doc.NewList(), map[doc.Raw]bool{}
		for _, t := range tools {
			names.Items = append(names.Items, doc.NewString(t.Name))
			shape := shapeOnly(t.Schema.Node())
			if key := shape.Raw(); !seen[key] {
				seen[key], shapes.Items = true, append(shapes.Items, shape)
			}
		}
		properties.Set("tool", text().Set("enum", names)).Set("arguments", doc.NewObject().Set("anyOf", shapes))
	}
	schema := closedObject(properties.Set("answer", text()))
	schema.Delete("required")
	return spellOut(schema).Raw()
}

// anyValue stands for {}, which llama.cpp's grammar takes to mean any object.
const anyValue doc.Raw = `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"type":"object"},` +
	`{"type":"array","items":{"type":["string","number","boolean","null","object"]}}]}`

// spellOut gives every array its items, which OpenAI requires, and every value a type. It changes shape in place.
func spellOut(shape *doc.Node) *doc.Node {
	if len(shape.Fields) == 0 {
		return anyValue.Node()
	}
	for _, kind := range shape.Get("type").Elements() {
		if kind.Str() == "array" && shape.Get("items") == nil {
			shape.Set("items", doc.NewObject())
		}
	}
	for i, field := range shape.Fields {
		switch field.Key {
		case "items":
			shape.Fields[i].Value = spellOut(field.Value)
		case "properties":
			for j, property := range field.Value.Fields {
				field.Value.Fields[j].Value = spellOut(property.Value)
			}
		case "anyOf":
			for j, branch := range field.Value.Items {
				field.Value.Items[j] = spellOut(branch)
			}
		}
	}
	return shape
}

func closedObject(properties *doc.Node) *doc.Node {
	required := doc.NewList()
	for _, field := range properties.Fields {
		required.Items = append(required.Items, doc.NewString(field.Key))
	}
	return doc.NewObject().Set("type", doc.NewString("object")).Set("properties", properties).
		Set("required", required).Set("additionalProperties", &doc.Node{Kind: doc.Bool, Text: "false"})
}

// shapeOnly keeps the keywords that every server's grammar takes. The prompt still shows the whole schema.
func shapeOnly(schema *doc.Node) *doc.Node {
	shape := doc.NewObject()
	for _, field := range schema.Fields {
		switch field.Key {
		case "type", "enum", "const", "required":
			shape.Set(field.Key, field.Value)
		case "items":
			shape.Set(field.Key, shapeOnly(field.Value))
		case "properties":
			properties := doc.NewObject()
			for _, property := range field.Value.Fields {
				properties.Set(property.Key, shapeOnly(property.Value))
			}
			shape.Set(field.Key, properties)
		case "anyOf", "oneOf":
			if schema.Get("properties") == nil { // a grammar would take the branches in place of the properties
				branches := doc.NewList()
				for _, branch := range field.Value.Items {
					branches.Items = append(branches.Items, shapeOnly(branch))
				}
				shape.Set("anyOf", branches)
			}
		}
	}
	return shape
}
