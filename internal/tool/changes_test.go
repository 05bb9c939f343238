package tool

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func defined(t *testing.T, keys string) Tool {
	t.Helper()
	root, err := tree.Parse("tools.yaml", []byte("- {name: t, "+keys+"}"))
	if err != nil {
		t.Fatal(err)
	}
	tools, err := FromList(root)
	if err != nil {
		t.Fatal(err)
	}
	return tools[0]
}

func TestChanges(t *testing.T) {
	takes := func(properties string) string { return "inputSchema: {properties: {" + properties + "}}" }
	cyclic := func(kind string) string {
		return `inputSchema: {properties: {root: {$ref: "#/$defs/node"}}, $defs: {node: {type: object, properties: {
			children: {type: array, items: {$ref: "#/$defs/node"}}, size: {type: ` + kind + `}}}}}`
	}
	endless := func(kind string) string {
		return `inputSchema: {properties: {a: {$ref: "#/$defs/d"}, b: {type: ` + kind + `}}, $defs: {d: {properties: {p: {$ref: "#/$defs/d", properties: {p: {}}}}}}}`
	}
	for _, c := range []struct {
		was, now string
		want     []string
	}{
		{takes("a: {type: string}"), takes("a: {type: string}"), nil},
		{"description: Stop.", "description: Pause.", []string{`the description was "Stop.", is now "Pause."`}},
		{takes("a: {type: string}"), "inputSchema: {properties: {b: {type: [integer, 'null']}}, required: [b]}", []string{
			"parameter a was removed (string, optional)", "parameter b was added (integer or null, required)",
		}},
		{takes("a: {}"), "inputSchema: {properties: {a: {}}, required: [a]}", []string{"parameter a was optional, is now required"}},
		{takes("a: {type: string, default: '1', description: Old.}"), takes("a: {type: integer, default: 1, maximum: 9}"), []string{
			`the type of parameter a was "string", is now "integer"`, `the default of parameter a was "1", is now 1`,
			`the description of parameter a was "Old.", is now not set`, "the maximum of parameter a was not set, is now 9",
		}},
		{takes("a: {enum: [x, z, null]}"), takes("a: {enum: [z, w]}"), []string{`the enum of parameter a gained "w" and lost "x", null`}},
		{takes("a: {enum: [x, z]}"), takes("a: {enum: [z, x]}"), []string{`the enum of parameter a was ["x","z"], is now ["z","x"]`}},
		{
			takes("lines: {items: {properties: {price: {type: number}, type: {}}}}"),
			takes("lines: {items: {properties: {price: {type: string}, type: {}}, required: [type]}}"),
			[]string{"parameter lines[].type was optional, is now required", `the type of parameter lines[].price was "number", is now "string"`},
		},
		{takes("a: {additionalProperties: {type: string}}"), takes("a: {additionalProperties: {type: number}}"), []string{`the type of parameter a.* was "string", is now "number"`}},
		{takes("a: {type: string}"), takes("a: {anyOf: [{type: string}, {type: 'null'}]}"), []string{`the type of parameter a was "string", is now ["string","null"]`}},
		{
			takes("a: {oneOf: [{type: string}, {properties: {id: {}}}]}"), takes("a: {oneOf: [{type: string}, {properties: {}}]}"),
			[]string{"parameter a(oneOf 2).id was removed (optional)"},
		},
		{takes("a: true"), takes("a: false"), []string{"parameter a was true, is now false"}},
		{"inputSchema: {}", "inputSchema: {additionalProperties: false}", []string{"the additionalProperties of the schema was not set, is now false"}},
		{takes("a: {}, b: {}"), takes("b: {}, a: {}"), []string{
			`the schema was {"type":"object","properties":{"a":{},"b":{}}}, is now {"type":"object","properties":{"b":{},"a":{}}}`,
		}},
		{cyclic("integer"), cyclic("integer"), nil},
		{endless("string"), endless("number"), []string{`the type of parameter b was "string", is now "number"`}},
		{cyclic("integer"), cyclic("string"), []string{`the type of parameter root.size was "integer", is now "string"`}},
		{"annotations: {readOnlyHint: false, destructiveHint: false, title: A}", "annotations: {title: A, destructive_hint: true, readOnlyHint: false}", []string{
			"the annotation destructiveHint was false, is now true",
		}},
		{"annotations: {readOnlyHint: true}", "annotations: {readOnlyHint: false}, deprecated: true", []string{
			"the annotation readOnlyHint was true, is now false", "the annotation deprecated was not set, is now true",
		}},
	} {
		var got []string
		for _, change := range Changes(defined(t, c.was), defined(t, c.now)) {
			got = append(got, change.String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s\nto %s\ngot %q", c.was, c.now, got)
		}
	}
}

// Each definition leads twice to the next, so the last is at the end of 2^40 paths, and far below what is sent.
func TestAChangeBelowTheCutIsFoundOnce(t *testing.T) {
	const levels = 40
	chain := func(last string) Tool {
		var definitions strings.Builder
		for i := range levels {
			fmt.Fprintf(&definitions, `d%d: {type: object, properties: {l: {$ref: "#/$defs/d%d"}, r: {$ref: "#/$defs/d%[2]d"}}}, `, i, i+1)
		}
		return defined(t, fmt.Sprintf(`inputSchema: {properties: {a: {$ref: "#/$defs/d0"}}, $defs: {%sd%d: {properties: {end: {type: %s}}}}}`, &definitions, levels, last))
	}
	want := []Change{{KeywordChanged, "a" + strings.Repeat(".l", levels) + ".end", "type", `"string"`, `"number"`}}
	if got := Changes(chain("string"), chain("number")); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestASnapshotKeepsEveryAnnotation(t *testing.T) {
	const all = `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,"openWorldHint":true,"title":"A"}`
	content, err := Snapshot([]Tool{defined(t, "annotations: "+all)}, "")
	if got := tree.Raw(content).Node().Get("tools").Items[0].Get("annotations").Raw(); err != nil || got != all {
		t.Errorf("got %s, %v", got, err)
	}
}
