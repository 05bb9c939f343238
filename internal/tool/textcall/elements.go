package textcall

import (
	"cmp"
	"strings"

	"toolcanary/internal/util/tree"
)

// deepestValue bounds the nesting that is read, and with it the stack and the time.
const deepestValue = 16

// element is one argument, or one part of an argument, written in tags.
type element struct {
	key, text string
	isText    bool // its tag says that it is a string
	mayNest   bool // its tag is its key, so text may be more elements
}

// readElements reads arguments in any of these forms. It returns nil if text starts with none.
//
//	<parameter=k>v</parameter>   <parameter name="k">v</parameter>   <arg_key>k</arg_key><arg_value>v</arg_value>   <k>v</k>
func readElements(text string, schema *tree.Node) (object *tree.Node, rest string) {
	elements, rest := cutElements(text)
	if elements == nil {
		return nil, text
	}
	return objectOf(elements, schema, 0), rest
}

func cutElements(text string) (elements []element, rest string) {
	for {
		opener, rest, isTag := cutTag(skipSpace(text))
		if !isTag || opener.closing || opener.special || opener.opensCall() {
			return elements, text
		}
		var e element
		switch {
		case keyWords[opener.word]:
			e, text = cutKeyAndValue(rest)
		case argumentWords[opener.word] && opener.label() != "":
			e.key, e.isText = opener.label(), opener.attribute("string") == "true" || opener.attribute("type") == "string"
			if e.text, text = cutValue(opener, rest); strings.HasPrefix(opener.attributes, "=") || strings.HasPrefix(e.text, "\n") {
				e.text = trimLineEnds(e.text)
			}
		default:
			e.key, e.mayNest = opener.name, true
			e.text, text = cutNested(opener, rest)
			e.text = trimLineEnds(e.text)
		}
		elements = append(elements, e)
	}
}

// trimLineEnds takes off the one line end that a template puts on each side of a value.
func trimLineEnds(text string) string {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "\r\n"), "\n")
	if rest, found := strings.CutSuffix(text, "\n"); found {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}

func cutKeyAndValue(text string) (e element, rest string) {
	key, _, text := cutAtTag(text, func(t tag) bool { return t.closing })
	e.key = strings.TrimSpace(key)
	// A tag with the type may stand between the two.
	skipped, opener, rest := cutAtTag(text, func(t tag) bool { return valueWords[t.word] || keyWords[t.word] || t.boundsCall() })
	if !valueWords[opener.word] {
		return e, text[len(skipped):]
	}
	e.text, rest = cutValue(opener, rest)
	return e, rest
}

// cutValue reads to the tag that closes opener. Models forget that tag, so the next argument or the end of the call will do.
func cutValue(opener tag, text string) (value, rest string) {
	if opener.empty {
		return "", text
	}
	data, isData := strings.CutPrefix(text, "<![CDATA[")
	if isData {
		data, text, _ = strings.Cut(data, "]]>")
	}
	value, end, rest := cutAtTag(text, func(t tag) bool {
		return t.word == opener.word && (t.closing || t.label() != "") || t.closing && !t.special && t.boundsCall()
	})
	if !end.closing || end.word != opener.word {
		rest = text[len(value):]
	}
	if isData {
		return data, rest
	}
	return value, rest
}

// cutNested reads to the tag that closes opener, past others of the same name.
func cutNested(opener tag, text string) (inside, rest string) {
	if opener.empty {
		return "", text
	}
	depth := 1
	inside, end, rest := cutAtTag(text, func(t tag) bool {
		switch {
		case t.name != opener.name || t.empty:
			return t.closing && !t.special && t.boundsCall()
		case t.closing:
			depth--
		default:
			depth++
		}
		return depth == 0
	})
	if end.name != opener.name {
		rest = text[len(inside):]
	}
	return inside, rest
}

// objectOf keeps the last value of a key that is given twice.
func objectOf(elements []element, schema *tree.Node, depth int) *tree.Node {
	object, places := tree.NewObject(), map[string]int{}
	for _, e := range elements {
		place, seen := places[e.key]
		if !seen {
			place, places[e.key] = len(object.Fields), len(object.Fields)
			object.Fields = append(object.Fields, tree.Field{Key: e.key})
		}
		object.Fields[place].Value = e.value(propertyOf(schema, e.key), depth)
	}
	return object
}

func (e element) value(schema *tree.Node, depth int) *tree.Node {
	if kinds := kindsOf(schema); e.mayNest && depth < deepestValue && (kinds == 0 || kinds.has(tree.List) || kinds.has(tree.Object)) {
		children, rest := cutElements(e.text)
		switch {
		case skipSpace(rest) != "" || children == nil && (kinds == 0 || kinds.has(tree.String)):
		case kinds.has(tree.List) || kinds == 0 && children[0].key == "item":
			list := tree.NewList()
			for _, child := range children {
				list.Items = append(list.Items, child.value(itemsOf(schema), depth+1))
			}
			return list
		default:
			return objectOf(children, schema, depth+1)
		}
	}
	return cmp.Or(typedValue(e.text, schema, e.isText), tree.NewString(e.text))
}
