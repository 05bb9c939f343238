package distractor

import (
	"slices"
	"strings"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/tree"
)

// schema gives the parameters of a recipe's tool for the target k. key is the one that says which thing is meant, if there is one.
func (r *recipe) schema(k *known, thing string) (schema tree.Raw, key string) {
	if r.Takes == "all" && (r.Name == "" || r.For == "changed") { // its parameters mean just what the target's do
		return k.Schema, ""
	}
	properties, required := tree.NewObject(), tree.NewList()
	borrow := func(from *known, parameters []tree.Field) {
		for _, p := range parameters {
			if properties.Set(p.Key, borrowed(p.Value, from)); slices.Contains(from.required, p.Key) {
				required.Items = append(required.Items, tree.NewString(p.Key))
			}
		}
	}
	add := func(words, meaning string) string {
		name := k.name.ParameterStyle(append(slices.Clone(k.parameters), tree.Field{Key: k.server.someID})).With(words).String()
		if !slices.ContainsFunc(required.Items, func(item *tree.Node) bool { return item.Text == name }) {
			required.Items = append(required.Items, tree.NewString(name))
		}
		properties.Set(name, tree.NewObject().Set("type", tree.NewString("string")).Set("description", tree.NewString(meaning)))
		return name
	}
	only := func(wanted func(key string) bool) []tree.Field {
		return slices.DeleteFunc(slices.Clone(k.parameters), func(p tree.Field) bool { return !wanted(p.Key) })
	}
	isRequired := func(key string) bool { return slices.Contains(k.required, key) }
	pointer := k.server.stock[thing].pointer
	if k.record.noun == thing && thing != "" && !k.isOneOf(lexicon.Makers) {
		pointer = k
	}
	switch {
	case r.Takes == "all":
		borrow(k, k.parameters)
	case r.Takes == "required", r.Takes == "address" && thing == "":
		borrow(k, only(isRequired))
	case r.Takes == "filters":
		borrow(k, filters(k))
	case r.Takes == "settings":
		borrow(k, only(func(key string) bool { return (isSetting(key) || isID(key)) && isRequired(key) }))
	case r.Takes == "address" && pointer != nil:
		borrow(pointer, pointer.address())
		key = pointer.record.key
		if p := properties.Get(key); p.Is(tree.Object) && p.Get("description") == nil {
			p.Set("description", tree.NewString(english.Capitalize(keyWord(key))+" of the "+thing))
		}
	case r.Takes == "address":
		borrow(k, only(func(key string) bool { return isSetting(key) || isID(key) && isRequired(key) }))
		if k.server.someID != "" {
			key = add(thing[strings.LastIndex(thing, " ")+1:]+" id", "ID of the "+thing)
		} else {
			key = add("name", "Name of the "+thing)
		}
	}
	if r.Adds != "" {
		for _, p := range r.Adds.Node().Fields {
			add(p.Key, p.Value.Text)
		}
	}
	object := tree.NewObject().Set("type", tree.NewString("object")).Set("properties", properties)
	if required.Items != nil {
		object.Set("required", required)
	}
	return object.Raw(), key
}

// filters are the parameters by which a tool chooses what to list.
func filters(k *known) []tree.Field {
	return slices.DeleteFunc(slices.Clone(k.parameters), func(p tree.Field) bool {
		words := english.LowerWords(p.Key)
		return !isID(p.Key) && !slices.Contains(words, "selector") && !slices.Contains(words, "filter") &&
			slices.ContainsFunc(words, func(word string) bool { return slices.Contains(lexicon.Paging, english.Singular(word)) })
	})
}

// borrowed drops the description of a parameter if it speaks of its own tool's job: "path of the file to read".
func borrowed(schema *tree.Node, from *known) *tree.Node {
	description := schema.Get("description").Str()
	words := english.LowerWords(description)
	ownJob := likeness.WordsOf(description).Shared(likeness.WordsOf(from.verb.Base+" return")) > 0
	for i := 1; i < len(words); i++ {
		ownJob = ownJob || words[i-1] == "to" && words[i] != "filter" && effect.OfWord(words[i]) != ""
	}
	if schema = schema.Clone(); ownJob {
		schema.Delete("description")
	}
	return schema
}
