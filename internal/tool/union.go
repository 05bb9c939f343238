package tool

import (
	"slices"

	"toolcanary/internal/util/tree"
)

// OpenAI and Anthropic refuse a union at the root of a tool's schema, and readers of a
// schema look for its parameters under "properties". So the root of
//
//	{anyOf: [{properties: {id: A}, required: [id]}, {properties: {url: B}, required: [url]}]}
//
// takes every branch's parameters, and the union moves under a condition that always holds:
//
//	{properties: {id: A, url: B}, if: {}, then: {anyOf: [{properties: {id: {}}, required: [id]}, ...]}}
//
// The model and the validator still see which parameters go together.

var refusedAtRoot = []string{"allOf", "anyOf", "oneOf", "not", "enum", "const"}

// simplify drops the branches that no object can match, and merges what leaves no choice.
// It is false if what remains is not the schema of an object, as with a misspelt type.
func simplify(schema *tree.Node) bool {
	if !schema.Is(tree.Object) {
		return schema.Raw() == "true"
	}
	if allowsNothing(schema) || schema.Get("type") != nil && !hasType(schema, "object") {
		return false
	}
	if schema.Get("type") != nil {
		schema.Set("type", tree.NewString("object"))
	}
	for _, keyword := range combiners {
		written := schema.Get(keyword).Elements()
		kept := slices.DeleteFunc(slices.Clone(written), isNoObject)
		if slices.ContainsFunc(kept, func(part *tree.Node) bool { return !simplify(part) }) {
			return false
		}
		switch {
		case len(written) == 0:
			schema.Delete(keyword)
		case len(kept) == 0, keyword == "allOf" && len(kept) < len(written):
			return false
		case len(kept) == 1:
			schema.Delete(keyword)
			schema.Set("allOf", tree.NewList(append(schema.Get("allOf").Elements(), kept[0])...))
		default:
			schema.Set(keyword, tree.NewList(kept...))
		}
	}
	MergeAllOf(schema)
	return true
}

// isNoObject is true of a schema that plainly describes only other values, such as the null of an optional argument.
func isNoObject(schema *tree.Node) bool {
	every := func(parts []*tree.Node, holds func(*tree.Node) bool) bool {
		return len(parts) > 0 && !slices.ContainsFunc(parts, func(part *tree.Node) bool { return !holds(part) })
	}
	isOtherType := func(kind *tree.Node) bool {
		return slices.Contains([]string{"null", "string", "number", "integer", "boolean", "array"}, kind.Text)
	}
	return allowsNothing(schema) || schema.Get("type").Is(tree.Null) || every(schema.Get("type").Elements(), isOtherType) ||
		every(schema.Get(unionKeyword(schema)).Elements(), isNoObject)
}

func allowsNothing(schema *tree.Node) bool {
	return schema.Is(tree.Bool) && schema.Raw() == "false" || schema.Get("not").Raw() == "{}"
}

// flattenRoot rewrites a simplified schema as the comment above shows.
func flattenRoot(schema *tree.Node) {
	if !slices.ContainsFunc(schema.Fields, func(f tree.Field) bool { return slices.Contains(refusedAtRoot, f.Key) }) {
		return
	}
	properties, required := gather(schema)
	rules := tree.NewObject()
	for _, keyword := range slices.Concat(refusedAtRoot, []string{"if", "then", "else"}) {
		if value := schema.Get(keyword); value != nil {
			rules.Set(keyword, value)
			schema.Delete(keyword)
		}
	}
	dropRepeats(rules, properties)
	schema.Delete("discriminator") // the branches fix their tags
	if schema.Set("properties", properties); len(required) > 0 {
		schema.Set("required", tree.NewList(required...))
	}
	schema.Set("if", tree.NewObject()).Set("then", rules)
}

// rulesOf returns what flattenRoot moved off the root, or nil.
func rulesOf(schema *tree.Node) *tree.Node {
	if condition := schema.Get("if"); !condition.Is(tree.Object) || len(condition.Fields) > 0 {
		return nil
	}
	return schema.Get("then")
}

// gather returns the properties that a schema or any of its parts has, and the names that it requires whichever branch is taken.
func gather(schema *tree.Node) (properties *tree.Node, required []*tree.Node) {
	properties, required = &tree.Node{Kind: tree.Object, Fields: slices.Clone(schema.Get("properties").Entries())}, schema.Get("required").Elements()
	for _, part := range schema.Get("allOf").Elements() {
		more, needed := gather(part)
		for _, property := range more.Fields {
			properties.Set(property.Key, overlay(properties.Get(property.Key), property.Value))
		}
		required = append(required, needed...)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var (
			names  []string
			common []*tree.Node
		)
		variants := map[string][]*tree.Node{}
		for i, branch := range schema.Get(keyword).Elements() {
			more, needed := gather(branch)
			for _, name := range needed { // a branch may require what it does not describe
				if more.Get(name.Text) == nil {
					names = append(names, name.Text)
				}
			}
			for _, property := range more.Fields {
				if !allowsNothing(property.Value) {
					names, variants[property.Key] = append(names, property.Key), append(variants[property.Key], property.Value)
				}
			}
			if i == 0 {
				common = needed
			}
			common = slices.DeleteFunc(common, func(name *tree.Node) bool { return !holdsText(needed, name.Text) })
		}
		for _, name := range names {
			if properties.Get(name) == nil {
				properties.Set(name, widest(variants[name]))
			}
		}
		required = append(required, common...)
	}
	return properties, distinct(required)
}

func holdsText(values []*tree.Node, text string) bool {
	return slices.ContainsFunc(values, func(value *tree.Node) bool { return value.Text == text })
}

// widest is one schema for a parameter that several branches describe.
func widest(variants []*tree.Node) *tree.Node {
	if len(variants) == 0 {
		return tree.NewObject()
	}
	var shapes, values []*tree.Node
	listed := true
	for _, variant := range variants {
		shapes, values = append(shapes, without(variant, "description", "title")), append(values, choices(variant)...)
		listed = listed && choices(variant) != nil
	}
	switch shapes = distinct(shapes); {
	case len(shapes) == 1:
		return variants[0]
	case !listed:
		return tree.NewObject().Set("anyOf", tree.NewList(shapes...))
	}
	schema := tree.NewObject()
	if !slices.ContainsFunc(values, func(value *tree.Node) bool { return !value.Is(tree.String) }) {
		schema.Set("type", tree.NewString("string"))
	}
	return schema.Set("enum", tree.NewList(distinct(values)...))
}

// dropRepeats empties the properties of each part that say just what the root's say, to keep the prompt short.
func dropRepeats(schema, root *tree.Node) {
	for _, keyword := range combiners {
		for _, part := range schema.Get(keyword).Elements() {
			own := part.Get("properties").Entries()
			for i, property := range own {
				if property.Value.Raw() == root.Get(property.Key).Raw() {
					own[i].Value = tree.NewObject()
				}
			}
			dropRepeats(part, root)
		}
	}
}

// AddParameter gives a tool's schema one more parameter, which every branch of a root union then allows.
func AddParameter(schema *tree.Node, name string, parameter *tree.Node) {
	schema.Get("properties").Set(name, parameter)
	allowInParts(rulesOf(schema), name)
}

func allowInParts(schema *tree.Node, name string) {
	for _, keyword := range combiners {
		for _, part := range schema.Get(keyword).Elements() {
			if properties := part.Get("properties"); properties != nil && part.Get("additionalProperties") != nil {
				properties.Set(name, tree.NewObject())
			}
			allowInParts(part, name)
		}
	}
}

// FirstForm is the tool's schema as if each union at its root had only its first branch. It is for making up a valid call.
func (t Tool) FirstForm() *tree.Node {
	schema := t.Schema.Node()
	rules := rulesOf(schema)
	if rules == nil {
		return schema
	}
	chosen := firstBranches(rules)
	ofBranches, _ := gather(rules)
	required := distinct(slices.Concat(schema.Get("required").Elements(), chosen.Get("required").Elements()))
	properties := tree.NewObject()
	for _, property := range schema.Get("properties").Entries() {
		switch own := chosen.Get("properties").Get(property.Key); {
		case allowsNothing(own):
		case own.Get("type") != nil || choices(own) != nil:
			properties.Set(property.Key, overlay(without(property.Value, "anyOf", "enum"), own))
		case own != nil:
			properties.Set(property.Key, overlay(property.Value, own))
		case ofBranches.Get(property.Key) == nil || holdsText(required, property.Key):
			properties.Set(property.Key, property.Value)
		}
	}
	return without(schema, "if", "then").Set("properties", properties).Set("required", tree.NewList(required...))
}

func firstBranches(schema *tree.Node) *tree.Node {
	folded := without(schema, combiners...)
	for _, keyword := range combiners {
		for i, part := range schema.Get(keyword).Elements() {
			if i == 0 || keyword == "allOf" {
				folded = overlay(folded, firstBranches(part))
			}
		}
	}
	return folded
}
