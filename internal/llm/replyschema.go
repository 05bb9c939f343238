package llm

import (
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func ofType(name string) *tree.Node { return tree.NewObject().Set("type", tree.NewString(name)) }

// replyChoices lists the schemas of a call to each tool, and of an answer.
func replyChoices(tools []tool.Tool) *tree.Node {
	choices := tree.NewList()
	for _, t := range tools {
		name := tree.NewObject().Set("const", tree.NewString(t.Name))
		choices.Items = append(choices.Items, ClosedObject(tree.NewObject().Set("tool", name).Set("arguments", shapeOnly(t.Schema.Node()))))
	}
	answer := tree.NewObject().Set("answer", ofType("string"))
	choices.Items = append(choices.Items, ClosedObject(answer))
	return choices
}

// exactSchema allows just those replies. A server's grammar then keeps even a small model to the chosen tool's arguments.
func exactSchema(choices *tree.Node) tree.Raw {
	return spellOut(ofType("object").Set("anyOf", choices)).Raw()
}

// flatSchema is the nearest that OpenAI takes, with no anyOf at the root. It cannot tie the arguments to the tool.
func flatSchema(tools []tool.Tool) tree.Raw {
	properties := tree.NewObject()
	if len(tools) > 0 {
		names, shapes, seen := tree.NewList(), tree.NewList(), map[tree.Raw]bool{}
		for _, t := range tools {
			names.Items = append(names.Items, tree.NewString(t.Name))
			shape := shapeOnly(t.Schema.Node())
			if key := shape.Raw(); !seen[key] {
				seen[key], shapes.Items = true, append(shapes.Items, shape)
			}
		}
		properties.Set("tool", ofType("string").Set("enum", names)).Set("arguments", tree.NewObject().Set("anyOf", shapes))
	}
	schema := ClosedObject(properties.Set("answer", ofType("string")))
	schema.Delete("required")
	return spellOut(schema).Raw()
}

// anyValue stands for {}, which llama.cpp's grammar takes to mean any object.
const anyValue tree.Raw = `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"type":"object"},` +
	`{"type":"array","items":{"type":["string","number","boolean","null","object"]}}]}`

// spellOut gives every array its items, which OpenAI requires, and every value a type. It changes shape in place.
func spellOut(shape *tree.Node) *tree.Node {
	if len(shape.Fields) == 0 {
		return anyValue.Node()
	}
	for _, kind := range shape.Get("type").Elements() {
		if kind.Str() == "array" && shape.Get("items") == nil {
			shape.Set("items", tree.NewObject())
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

// ReplyObject is a schema for Ask: an object with just these properties, each cut down to what every server's grammar takes.
func ReplyObject(properties *tree.Node) *tree.Node {
	shapes := tree.NewObject()
	for _, property := range properties.Fields {
		shapes.Set(property.Key, spellOut(shapeOnly(property.Value)))
	}
	return ClosedObject(shapes)
}

// ClosedObject is the schema of an object that has all these properties, and no other.
func ClosedObject(properties *tree.Node) *tree.Node {
	required := tree.NewList()
	for _, field := range properties.Fields {
		required.Items = append(required.Items, tree.NewString(field.Key))
	}
	return ofType("object").Set("properties", properties).
		Set("required", required).Set("additionalProperties", &tree.Node{Kind: tree.Bool, Text: "false"})
}

// shapeOnly keeps the keywords that every server's grammar takes. The prompt still shows the whole schema.
func shapeOnly(schema *tree.Node) *tree.Node {
	shape := tree.NewObject()
	for _, field := range schema.Fields {
		switch field.Key {
		case "type", "enum", "const", "required":
			shape.Set(field.Key, field.Value)
		case "items":
			shape.Set(field.Key, shapeOnly(field.Value))
		case "properties":
			properties := tree.NewObject()
			for _, property := range field.Value.Fields {
				properties.Set(property.Key, shapeOnly(property.Value))
			}
			shape.Set(field.Key, properties)
		case "anyOf", "oneOf":
			if schema.Get("properties") == nil { // a grammar would take the branches in place of the properties
				branches := tree.NewList()
				for _, branch := range field.Value.Items {
					branches.Items = append(branches.Items, shapeOnly(branch))
				}
				shape.Set("anyOf", branches)
			}
		}
	}
	return shape
}
