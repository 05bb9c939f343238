package bfcl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// registry gathers the questions' tools. Many of them share a name and differ in wording or parameters.
type registry struct {
	pooled bool
	tools  []tool.Tool
	index  map[definition]int
	taken  map[string]int // by name as written, the definitions so far
}

type definition struct {
	name, description string
	schema            tree.Raw
}

func newRegistry(questions []question, pooled bool) *registry {
	r := &registry{pooled: pooled, index: map[definition]int{}, taken: map[string]int{}}
	for _, q := range questions {
		for _, t := range q.tools {
			r.taken[t.Name] = 0
		}
	}
	// A definition that answers a question has the first claim on its name.
	for _, answering := range []bool{true, false} {
		for _, q := range questions {
			for _, t := range q.tools {
				if answering == slices.ContainsFunc(q.calls, func(call tree.Field) bool { return call.Key == t.Name }) {
					r.add(t)
				}
			}
		}
	}
	if !pooled {
		r.keepSpellings()
	}
	return r
}

// keepSpellings sends a.b as a_b even though another question has a tool a_b, which would otherwise make it a_b_2.
func (r *registry) keepSpellings() {
	for i, t := range r.tools {
		written := cmp.Or(t.SentAs, t.Name)
		legal := tool.WireNames([]string{written})[written]
		if _, clashes := r.taken[legal]; clashes && legal != written {
			r.tools[i].SentAs = legal
		}
	}
}

// identity is only the name in a pool, where two tools of one name would both be right.
func (r *registry) identity(t tool.Tool) definition {
	if r.pooled {
		return definition{name: t.Name}
	}
	return definition{t.Name, t.Description, t.Schema}
}

func (r *registry) add(t tool.Tool) {
	if _, known := r.index[r.identity(t)]; known {
		return
	}
	r.index[r.identity(t)] = len(r.tools)
	for written := t.Name; ; {
		if r.taken[written]++; r.taken[written] == 1 {
			break
		}
		t.SentAs, t.Name = written, fmt.Sprintf("%s#%d", written, r.taken[written])
		if _, clashes := r.taken[t.Name]; !clashes {
			break
		}
	}
	r.tools = append(r.tools, t)
}

func (r *registry) inPool(t tool.Tool) tool.Tool { return r.tools[r.index[r.identity(t)]] }

// jsonTypes maps the Python, Java and JavaScript names that BFCL uses. "" allows any type.
var jsonTypes = map[string]string{
	"dict": "object", "hashmap": "object", "hashtable": "object", "object": "object",
	"tuple": "array", "list": "array", "arraylist": "array", "queue": "array", "stack": "array", "array": "array",
	"float": "number", "double": "number", "number": "number",
	"long": "integer", "short": "integer", "byte": "integer", "bigint": "integer", "int": "integer", "integer": "integer",
	"char": "string", "str": "string", "string": "string", "bool": "boolean", "boolean": "boolean",
}

// translate turns BFCL's dialect into JSON Schema, in place.
func translate(schema *tree.Node) {
	if !schema.Is(tree.Object) {
		return
	}
	if kind := schema.Get("type"); kind.Is(tree.String) {
		if kind.Text = jsonTypes[strings.ToLower(kind.Text)]; kind.Text == "" {
			schema.Delete("type")
		}
	}
	schema.Delete("optional") // required already says it
	translate(schema.Get("items"))
	translate(schema.Get("additionalProperties"))
	if properties := schema.Get("properties"); properties != nil {
		for _, property := range properties.Fields {
			translate(property.Value)
		}
	}
}
