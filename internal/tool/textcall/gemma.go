package textcall

import (
	"cmp"
	"strings"

	"toolcanary/internal/util/tree"
)

// gemmaQuotes stand on both sides of a string: FunctionGemma's, Gemma 4's, and the plain one that they sometimes write.
var gemmaQuotes = []string{"<escape>", `<|"|>`, `"`}

// gemmaCall reads call:NAME{key:<|"|>text<|"|>,other:2}, where keys have no quotes.
func (t Tools) gemmaCall(text string) (call Call, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, "call:")
	name, text := cutName(text)
	if !ok || name == "" {
		return Call{}, "", false
	}
	arguments, rest := cutBody(text)
	if value, _ := gemmaValue(arguments, t.schemaOf(name), 0); value.Is(tree.Object) && tree.Raw(arguments).Node() == nil {
		arguments = string(value.Raw())
	}
	return newCall(name, arguments), rest, true
}

// gemmaValue returns nil for a value that is broken.
func gemmaValue(text string, schema *tree.Node, depth int) (value *tree.Node, rest string) {
	text = skipSpace(text)
	for _, quote := range gemmaQuotes {
		if inside, quoted := strings.CutPrefix(text, quote); quoted {
			if inside, rest, quoted = strings.Cut(inside, quote); !quoted {
				return nil, ""
			}
			return cmp.Or(typedValue(inside, schema, true), tree.NewString(inside)), rest
		}
	}
	if startsWithAny(text, "{[") {
		return gemmaCollection(text, schema, depth)
	}
	end := strings.IndexAny(text, ",]}")
	if end <= 0 {
		return nil, ""
	}
	bare := strings.TrimSpace(text[:end])
	return cmp.Or(typedValue(bare, schema, false), tree.NewString(bare)), text[end:]
}

func gemmaCollection(text string, schema *tree.Node, depth int) (collection *tree.Node, rest string) {
	collection, end := tree.NewList(), "]"
	if text[0] == '{' {
		collection, end = tree.NewObject(), "}"
	}
	for text = text[1:]; depth < deepestValue; {
		text = strings.TrimLeft(text, ", \t\r\n")
		if rest, closed := strings.CutPrefix(text, end); closed {
			return collection, rest
		}
		var value *tree.Node
		if collection.Kind == tree.List {
			value, text = gemmaValue(text, itemsOf(schema), depth+1)
			collection.Items = append(collection.Items, value)
		} else {
			key, after, _ := strings.Cut(text, ":")
			for _, quote := range gemmaQuotes {
				key = strings.TrimSpace(strings.ReplaceAll(key, quote, ""))
			}
			if strings.ContainsAny(key, ",{}") {
				break
			}
			value, text = gemmaValue(after, propertyOf(schema, key), depth+1)
			collection.Fields = append(collection.Fields, tree.Field{Key: key, Value: value})
		}
		if value == nil {
			break
		}
	}
	return nil, ""
}
