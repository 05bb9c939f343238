package tool

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

func read(text string) ([]Tool, error) {
	root, err := tree.Parse("t", []byte(text))
	if err != nil {
		return nil, err
	}
	tools, err := FromList(root)
	if err != nil {
		return nil, err
	}
	return tools, CheckUnique(tools)
}

const citySchema = `{"type":"object","properties":{"z":{},"city":{"type":"string"}},"required":["city"]}`

var formats = map[string]string{
	"MCP":              `{"tools":[{"name":"w","description":"d","inputSchema":S}],"nextCursor":null}`,
	"JSON-RPC":         `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"w","description":"d","inputSchema":S}]}}`,
	"OpenAI chat":      `[{"type":"function","function":{"name":"w","description":"d","parameters":S,"strict":true}}]`,
	"OpenAI Responses": `{"model":"m","tools":[{"type":"function","name":"w","description":"d","parameters":S}]}`,
	"OpenAI functions": `{"functions":[{"name":"w","description":"d","parameters":S}]}`,
	"Anthropic":        `[{"name":"w","description":"d","input_schema":S}]`,
	"untidy YAML":      "\ufeffTools:\r\n-\r\n- Name: ' w '\r\n  DESCRIPTION: d\r\n  Input-Schema: S\r\n  parameters:\r\n",
}

func withSchema(format string) string {
	at := strings.LastIndex(format, "S")
	return format[:at] + citySchema + format[at+1:]
}

func TestEveryFormatGivesTheSameTool(t *testing.T) {
	for name, format := range formats {
		tools, err := read(withSchema(format))
		if err != nil || len(tools) != 1 {
			t.Fatalf("%s: got %v, %v", name, tools, err)
		}
		got := tools[0]
		if got != (Tool{Name: "w", Description: "d", Schema: citySchema, At: got.At}) ||
			!slices.Equal(got.Required(), []string{"city"}) || got.Parameters()[0].Key != "z" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestMCPExtras(t *testing.T) {
	tools, err := read(`[{name: a, annotations: {readOnlyHint: False}, _meta: {group: g}, outputSchema: {$ref: "#/$defs/o", $defs: {o: {type: array}}}}]`)
	if err != nil {
		t.Fatal(err)
	}
	if got := tools[0]; got.ReadOnly == nil || *got.ReadOnly || got.Group != "g" || got.OutputSchema != `{"type":"array"}` {
		t.Errorf("got %+v", got)
	}
}

func TestSchemasAreNormalisedAndInlined(t *testing.T) {
	for written, wantProperties := range map[string]string{
		`~`: `{}`,
		`{type: [OBJECT, "null"], properties: ~, required: ~}`:                                                 `{}`,
		`{properties: {a: {$ref: "#/$defs/x", title: mine}}, $defs: {x: {type: string, title: t}}}`:            `{"a":{"type":"string","title":"mine"}}`,
		`{$ref: "#/definitions/a~1b%20c", definitions: {a/b c: {properties: {a: true}}}}`:                      `{"a":true}`,
		`{properties: {a: {anyOf: [{type: string}]}, b: {$ref: "#/properties/a/anyOf/0"}}}`:                    `{"a":{"anyOf":[{"type":"string"}]},"b":{"type":"string"}}`,
		`{type: object, properties: {child: {$ref: "#"}}}`:                                                     `{"child":{"type":"object"}}`,
		`{properties: {definitions: {type: string}, $ref: {type: string}, enum: {$ref: "#/properties/$ref"}}}`: `{"definitions":{"type":"string"},"$ref":{"type":"string"},"enum":{"type":"string"}}`,
		`{properties: {a: {default: {$ref: elsewhere}, dependentRequired: {definitions: [b]}}}}`:               `{"a":{"default":{"$ref":"elsewhere"},"dependentRequired":{"definitions":["b"]}}}`,
	} {
		tools, err := read("- name: a\n  parameters: " + written)
		if want := `{"type":"object","properties":` + wantProperties + `}`; err != nil || string(tools[0].Schema) != want {
			t.Errorf("%s: got %v, %v; want %s", written, tools, err, want)
		}
	}
}

// doubling is a list whose one schema doubles at each level once it is inlined.
func doubling(levels int, leaf string) string {
	text := "- name: a\n  parameters:\n    $ref: '#/$defs/0'\n    $defs:\n"
	for i := range levels {
		text += fmt.Sprintf("      %d: {anyOf: [{$ref: '#/$defs/%d'}, {$ref: '#/$defs/%[2]d'}]}\n", i, i+1)
	}
	return text + fmt.Sprintf("      %d: %s", levels, leaf)
}

func TestListErrors(t *testing.T) {
	const entry, notAnObject = "- name: a\n  ", `the parameters of "a" are not the JSON schema of an object`
	long := strings.Repeat("x", 100_000)
	for _, test := range [][3]string{
		{"paths: {}", "t:1:1: no list of tools found", "tools/list"},
		{"tools: [~]", "t:1:8: the list of tools is empty", "Add at least"},
		{"tools: []\nnextCursor: abc", "t:2:13: this is one page", "Save every page"},
		{"- name: a\n- type: web_search", "t:2:3: this tool has no name", `"name"`},
		{"- read_file", "t:1:3: this tool has no name", `"name"`},
		{"- name: a\n- name: a", `t:2:9: duplicate tool name "a", first given at t:1:9`, "Rename"},
		{entry + "description: [x]", `t:2:16: the description of "a" must be text`, "quotes"},
		{entry + "schema: {}", `t:2:11: the parameters of "a" are under a key`, "inputSchema"},
		{entry + "parameters: [x]", "t:2:15: " + notAnObject, `"properties"`},
		{entry + "parameters: {type: string}", "t:2:22: " + notAnObject, `"properties"`},
		{entry + "parameters: {properties: [x]}", "t:2:28: " + notAnObject, `"properties"`},
		{entry + "parameters: {required: x}", "t:2:26: " + notAnObject, `"required"`},
		{entry + "parameters: {$ref: '#/x'}", `t:2:22: the $ref "#/x" in "a" points at nothing`, "$defs"},
		{entry + "outputSchema: {$ref: other.json}", `t:2:24: the $ref "other.json"`, "never fetched"},
		{doubling(40, "{}"), "t:", "Simplify"},
		{doubling(8, "{description: "+long+"}"), "t:", "Simplify"},
		{doubling(8, "{enum: ["+long+"]}"), "t:", "Simplify"},
	} {
		_, err := read(test[0])
		problem, fix, _ := strings.Cut(fmt.Sprint(err), "\n")
		if fault.ExitStatus(err) != fault.StatusBadInput || !strings.HasPrefix(problem, test[1]) || !strings.Contains(fix, test[2]) {
			t.Errorf("%.100q: got %v", test[0], err)
		}
	}
}

func TestWireNames(t *testing.T) {
	long := strings.Repeat("x", MaxNameLength)
	want := map[string]string{"a.b": "a_b_2", "a b": "a_b_3", "a_b": "a_b", "天气": "tool", "搜索": "tool_2", long + "y": long[2:] + "_2", long: long}
	if got := WireNames([]string{"a.b", "a b", "a_b", "天气", "搜索", long + "y", long}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzFromList(f *testing.F) {
	for _, format := range formats {
		f.Add(withSchema(format))
	}
	f.Add(doubling(2, "{$ref: '#'}"))
	f.Fuzz(func(t *testing.T, text string) {
		tools, err := read(text)
		if err != nil {
			if fault.ExitStatus(err) != fault.StatusBadInput {
				t.Fatal(err)
			}
			return
		}
		var names []string
		for _, got := range tools {
			names = append(names, got.Name)
			if schema := got.Schema.Node(); schema.Get("type").Str() != "object" || !schema.Get("properties").Is(tree.Object) || schema.Get("$ref") != nil {
				t.Errorf("got the schema %s", got.Schema)
			}
		}
		wire := slices.Compact(slices.Sorted(maps.Values(WireNames(names))))
		if len(slices.DeleteFunc(wire, func(name string) bool { return !LegalName(name) })) != len(names) {
			t.Errorf("%q became %q", names, wire)
		}
	})
}
