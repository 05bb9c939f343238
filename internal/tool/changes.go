package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// ChangeKind says which part of a definition differs.
type ChangeKind string

// The kinds of change.
const (
	DescriptionChanged ChangeKind = "description"
	ParameterAdded     ChangeKind = "parameter_added"
	ParameterRemoved   ChangeKind = "parameter_removed"
	// RequiredChanged goes from "optional" to "required", or back.
	RequiredChanged ChangeKind = "required"
	// KeywordChanged is of one keyword of a parameter's schema, such as type, enum, default or description.
	KeywordChanged ChangeKind = "keyword"
	// SchemaChanged is a difference that no parameter accounts for, such as the order of the keys.
	SchemaChanged     ChangeKind = "schema"
	AnnotationChanged ChangeKind = "annotation"
)

// Change is one difference between two definitions of a tool.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Parameter is a path, such as lines[].price. It is "" for the tool, and for the root of its schema.
	Parameter string `json:"parameter,omitempty"`
	// Key is the keyword or the annotation.
	Key string `json:"key,omitempty"`
	// Was and Now are JSON for a key, and "" where it is not set. For a whole parameter they sum it up: "string, required".
	Was string `json:"was"`
	Now string `json:"now"`
}

// Changes compares two definitions of a tool, apart from their names: the description, then the parameters, then the annotations.
func Changes(before, after Tool) (changes []Change) {
	if before.Description != after.Description {
		changes = append(changes, Change{Kind: DescriptionChanged, Was: before.Description, Now: after.Description})
	}
	return slices.Concat(changes, parameterChanges(before, after), annotationChanges(before, after))
}

// parameterChanges lists the outer parameters first. It is empty only if both tools send and take the same schema.
func parameterChanges(before, after Tool) []Change {
	if before.Schema == after.Schema && before.HasParametersOf(after) {
		return nil
	}
	if changes := schemaChanges(before.Exact(), after.Exact()); changes != nil {
		return changes
	}
	if before.Schema == after.Schema {
		return []Change{{Kind: SchemaChanged, Was: string(before.ExactSchema()), Now: string(after.ExactSchema())}}
	}
	if changes := schemaChanges(before.Schema.Node(), after.Schema.Node()); changes != nil { // only what is sent differs
		return changes
	}
	return []Change{{Kind: SchemaChanged, Was: string(before.Schema), Now: string(after.Schema)}}
}

// annotationChanges compares what a tool tells its client about itself.
func annotationChanges(before, after Tool) []Change {
	var d differ
	d.keys(AnnotationChanged, "", before.Marks().Node(), after.Marks().Node(), nil)
	return d.changes
}

// differ walks two schemas side by side, level by level. Definitions may lead to each other,
// so it compares each pair of parts once, under the shortest path to it.
type differ struct {
	changes []Change
	queue   []schemaPair
	seen    map[[2]*tree.Node]bool
}

type schemaPair struct {
	path     string
	depth    int
	was, now *tree.Node
}

func schemaChanges(was, now *tree.Node) []Change {
	d := differ{seen: map[[2]*tree.Node]bool{}}
	d.visit(schemaPair{was: was, now: now})
	// What stands beside a reference is merged with its target anew each time, which can go on without end.
	for i := 0; i < min(len(d.queue), 10*maxSchemaParts) && d.queue[i].depth <= maxSchemaDepth; i++ {
		d.compare(d.queue[i])
	}
	return d.changes
}

func (d *differ) visit(pair schemaPair) {
	if nodes := [2]*tree.Node{pair.was, pair.now}; !d.seen[nodes] {
		d.seen[nodes], d.queue = true, append(d.queue, pair)
	}
}

func (d *differ) compare(pair schemaPair) {
	path, was, now := pair.path, plainForm(pair.was), plainForm(pair.now)
	if !was.Is(tree.Object) || !now.Is(tree.Object) { // true and false are schemas too
		if was.Raw() != now.Raw() {
			d.changes = append(d.changes, Change{Kind: SchemaChanged, Parameter: path, Was: string(was.Raw()), Now: string(now.Raw())})
		}
		return
	}
	walked := []string{"properties", "required"}
	for _, inner := range []struct{ keyword, path string }{{"items", path + "[]"}, {"additionalProperties", join(path, "*")}} {
		if a, b := was.Get(inner.keyword), now.Get(inner.keyword); a.Is(tree.Object) && b.Is(tree.Object) {
			d.visit(schemaPair{inner.path, pair.depth + 1, a, b})
			walked = append(walked, inner.keyword)
		}
	}
	for _, keyword := range combiners {
		if a, b := was.Get(keyword).Elements(), now.Get(keyword).Elements(); len(a) == len(b) {
			for i := range a {
				d.visit(schemaPair{fmt.Sprintf("%s(%s %d)", path, keyword, i+1), pair.depth + 1, a[i], b[i]})
			}
			walked = append(walked, keyword)
		}
	}
	d.keys(KeywordChanged, path, was, now, walked)
	d.parameters(schemaPair{path, pair.depth, was, now})
}

// keys compares two objects key by key.
func (d *differ) keys(kind ChangeKind, path string, was, now *tree.Node, except []string) {
	var keys []string
	values := map[string][2]tree.Raw{}
	for side, object := range []*tree.Node{was, now} {
		for _, field := range without(object, except...).Fields {
			both, met := values[field.Key]
			if !met {
				keys = append(keys, field.Key)
			}
			both[side] = field.Value.Raw()
			values[field.Key] = both
		}
	}
	for _, key := range keys {
		if both := values[key]; both[0] != both[1] {
			d.changes = append(d.changes, Change{Kind: kind, Parameter: path, Key: key, Was: string(both[0]), Now: string(both[1])})
		}
	}
}

func (d *differ) parameters(pair schemaPair) {
	names, before := parametersOf(pair.was)
	more, after := parametersOf(pair.now)
	for _, name := range slices.Concat(names, slices.DeleteFunc(more, func(name string) bool { return before[name].schema != nil })) {
		a, b, at := before[name], after[name], join(pair.path, name)
		switch {
		case a.schema == nil:
			d.changes = append(d.changes, Change{Kind: ParameterAdded, Parameter: at, Now: b.summary()})
		case b.schema == nil:
			d.changes = append(d.changes, Change{Kind: ParameterRemoved, Parameter: at, Was: a.summary()})
		default:
			if a.need != b.need {
				d.changes = append(d.changes, Change{Kind: RequiredChanged, Parameter: at, Was: a.need, Now: b.need})
			}
			d.visit(schemaPair{at, pair.depth + 1, a.schema, b.schema})
		}
	}
}

type parameter struct {
	schema *tree.Node
	need   string // "optional" or "required"
}

// parametersOf also has the names that a schema requires and does not describe.
func parametersOf(schema *tree.Node) (names []string, byName map[string]parameter) {
	byName = map[string]parameter{}
	for _, field := range schema.Get("properties").Entries() {
		names, byName[field.Key] = append(names, field.Key), parameter{field.Value, "optional"}
	}
	for _, name := range schema.Get("required").Elements() {
		if !name.Is(tree.String) { // the required: true of JSON Schema's third draft
			continue
		} else if byName[name.Text].schema == nil {
			names = append(names, name.Text)
		}
		byName[name.Text] = parameter{cmp.Or(byName[name.Text].schema, tree.NewObject()), "required"}
	}
	return names, byName
}

func (p parameter) summary() string {
	var types []string
	for _, kind := range plainForm(p.schema).Get("type").Elements() {
		types = append(types, kind.Text)
	}
	return strings.TrimPrefix(strings.Join(types, " or ")+", "+p.need, ", ")
}

// plainForm follows a reference, and writes "this or null", as Pydantic spells an optional value, as one schema of two types.
func plainForm(schema *tree.Node) *tree.Node {
	schema = Resolved(schema)
	branches := schema.Get("anyOf").Elements()
	if len(branches) != 2 || branches[1].Raw() != `{"type":"null"}` || !Resolved(branches[0]).Get("type").Is(tree.String) {
		return schema
	}
	plain := overlay(Resolved(branches[0]), without(schema, "anyOf"))
	return plain.Set("type", tree.NewList(plain.Get("type"), tree.NewString("null")))
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
