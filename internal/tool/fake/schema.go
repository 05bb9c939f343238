package fake

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// value makes up a value for schema, which may be nil. name is the key it will stand under.
func (m *maker) value(name string, schema *tree.Node, depth int) *tree.Node {
	if m.call != nil && allowsNull(schema) && (mentions(name, lexicon().Absent) || m.isUnasked(name, schema)) {
		return m.spend(&tree.Node{})
	}
	schema = flatten(schema)
	if fixed := schema.Get("const"); fixed != nil {
		return m.spend(fixed)
	}
	if known := m.known(name, schema); known != nil {
		return m.spend(known)
	}
	if choices := schema.Get("enum").Elements(); len(choices) > 0 {
		return m.spend(choices[m.random.IntN(len(choices))])
	}
	switch typeOf(name, schema) {
	case "object":
		return m.object(name, schema, depth)
	case "array":
		return m.array(name, schema, depth)
	case "integer":
		return m.spend(m.number(name, schema, true))
	case "number":
		return m.spend(m.number(name, schema, false))
	case "boolean":
		holds := !mentions(name, lexicon().Negative)
		if m.call != nil && mentions(name, book().Exceptional) {
			holds = m.call.asksFor(name)
		}
		return m.spend(&tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(holds)})
	case "null":
		return m.spend(&tree.Node{})
	}
	return m.spend(tree.NewString(m.text(name, schema)))
}

// flatten merges allOf, and the first branch of anyOf or oneOf that is not null, into one schema.
func flatten(schema *tree.Node) *tree.Node {
	parts := schema.Get("allOf").Elements()
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := schema.Get(keyword).Elements(); len(branches) > 0 {
			first := slices.IndexFunc(branches, func(branch *tree.Node) bool { return branch.Get("type").Str() != "null" })
			parts = append(parts, branches[max(first, 0)])
		}
	}
	if len(parts) == 0 {
		return schema
	}
	merged := &tree.Node{Kind: tree.Object, Fields: slices.Clone(schema.Fields)}
	for _, part := range parts {
		for _, field := range flatten(part).Fields {
			value := field.Value
			if earlier := merged.Get(field.Key); earlier != nil && (field.Key == "properties" || field.Key == "required") {
				value = &tree.Node{Kind: value.Kind, Items: slices.Concat(earlier.Items, value.Items), Fields: slices.Concat(value.Fields, earlier.Fields)}
			}
			merged.Set(field.Key, value)
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		merged.Delete(keyword)
	}
	return merged
}

// typeOf is the schema's type, or else the one that its keywords or the name suggest.
func typeOf(name string, schema *tree.Node) string {
	kinds := schema.Get("type").Elements()
	for i, kind := range kinds {
		if kind.Text != "null" || i == len(kinds)-1 {
			return strings.ToLower(kind.Text)
		}
	}
	switch {
	case schema.Get("properties") != nil, schema.Get("required") != nil:
		return "object"
	case schema.Get("items") != nil, schema.Get("prefixItems") != nil:
		return "array"
	case schema.Get("minimum") != nil, schema.Get("maximum") != nil, isNumeric(name):
		return "number"
	}
	return "string"
}

func (m *maker) wantsOptional(depth int) bool {
	return m.call != nil && depth < optionalDepth && m.room > maxBytes*3/4
}

func (m *maker) object(name string, schema *tree.Node, depth int) *tree.Node {
	if m.call != nil {
		defer func(outer scope) { m.scope = outer }(m.scope)
		m.enter(name)
	} else if name != "" {
		defer func(outer string) { m.subject = outer }(m.subject)
		if noun := recordNoun(words(name)); noun != "" {
			m.subject = noun
		}
	}
	object := m.spend(tree.NewObject())
	add := func(key string, property *tree.Node) {
		if m.room > 0 && object.Get(key) == nil && (!property.Is(tree.Bool) || property.Text == "true") {
			m.room -= len(key) + len(`"":`)
			object.Set(key, m.value(key, property, depth+1))
		}
	}
	required := schema.Get("required").Elements()
	properties := schema.Get("properties")
	if properties != nil {
		for _, property := range properties.Fields {
			needed := len(object.Fields) < limit(schema, "minProperties", 0) ||
				slices.ContainsFunc(required, func(key *tree.Node) bool { return key.Text == property.Key })
			spare := len(object.Fields)+len(required) < limit(schema, "maxProperties", math.MaxInt32)
			if needed || spare && m.wantsOptional(depth) && !mentions(property.Key, lexicon().Absent) &&
				m.isTold(property.Key, property.Value) && !m.isUnasked(property.Key, property.Value) && (len(properties.Fields) == 1 || !m.isSetting(property.Key, property.Value)) {
				add(property.Key, property.Value)
			}
		}
	}
	for _, key := range required {
		add(key.Text, schema.Get("additionalProperties"))
	}
	if isOpen(schema) && m.wantsOptional(depth) {
		for _, key := range m.openKeys(name) {
			add(key, schema.Get("additionalProperties"))
		}
	}
	if m.call != nil {
		countItems(object, schema)
	}
	return object
}

// isOpen reports whether an object's keys are left to whoever fills it.
func isOpen(schema *tree.Node) bool {
	properties := schema.Get("properties")
	return (properties == nil || len(properties.Fields) == 0) &&
		(schema.Get("propertyNames") == nil || schema.Get("propertyNames").Raw() == `{"type":"string"}`) &&
		schema.Get("patternProperties") == nil && schema.Get("maxProperties") == nil
}

func (m *maker) array(name string, schema *tree.Node, depth int) *tree.Node {
	rest, tuple := schema.Get("items"), schema.Get("prefixItems").Elements()
	if rest.Is(tree.List) {
		rest, tuple = schema.Get("additionalItems"), rest.Items
	}
	var batch []*tree.Node
	count := 1
	switch {
	case len(tuple) > 0:
		count = len(tuple)
	case mentions(name, lexicon().Absent):
		count = 0
	case m.call != nil:
		count, batch = m.listLength(name, rest, depth)
	}
	least := min(limit(schema, "minItems", 0), maxItems)
	count = min(max(count, least), limit(schema, "maxItems", maxItems), maxItems)

	list := m.spend(tree.NewList())
	seen, outer := map[tree.Raw]bool{}, m.scope
	defer func() { m.scope = outer }()
	for tries := 0; len(list.Items) < count && m.room > 0 && (tries < count || len(list.Items) < least && tries < 20*count); tries++ {
		itemSchema, inTuple := rest, len(list.Items) < len(tuple)
		if inTuple {
			itemSchema = tuple[len(list.Items)]
		}
		if m.scope.listed, m.scope.row = true, nil; tries < len(batch) {
			m.scope = scope{noun: singular(lastWord(name)), args: batch[tries]}
		}
		item := m.value(singular(name), itemSchema, depth+1)
		mayRepeat := schema.Get("uniqueItems").Raw() != "true" && (inTuple || len(list.Items) < least)
		if raw := item.Raw(); mayRepeat || !seen[raw] {
			list.Items, seen[raw] = append(list.Items, item), true
		}
	}
	return list
}

// bound reads a numeric keyword.
func bound(schema *tree.Node, keyword string) (float64, bool) {
	n := schema.Get(keyword)
	if !n.Is(tree.Number) {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.Text, 64)
	return value, err == nil
}

// limit reads a keyword that counts something.
func limit(schema *tree.Node, keyword string, absent int) int {
	if value, given := bound(schema, keyword); given {
		return int(min(max(value, 0), math.MaxInt32))
	}
	return absent
}
