package tool

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"toolcanary/internal/util/tree"
)

func parsed(t rapid.TB, text string) *tree.Node {
	t.Helper()
	node, err := tree.Parse("t", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func withInput(t rapid.TB, written string) Tool {
	t.Helper()
	schema, err := InputSchema("a", parsed(t, written))
	if err != nil {
		t.Fatalf("%s: %v", written, err)
	}
	if again, err := InputSchema("a", schema.Node()); again != schema {
		t.Errorf("a snapshot of %s reads back as %s, %v", schema, again, err)
	}
	return Tool{Schema: schema}
}

// acceptor validates with a library that follows references by itself.
func acceptor(t rapid.TB, schema *tree.Node) func(arguments string) bool {
	t.Helper()
	decoded := func(n *tree.Node) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(n.Raw())))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource("https://example.com/root", decoded(schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("https://example.com/root")
	if err != nil {
		t.Fatalf("%s: %v", schema.Raw(), err)
	}
	return func(arguments string) bool { return compiled.Validate(decoded(parsed(t, arguments))) == nil }
}

const booking = `
anyOf:
  - {type: object, properties: {kind: {const: desk}, desk: {type: string}, day: {type: string}}, required: [kind, desk], additionalProperties: false}
  - {type: object, properties: {kind: {const: room}, room: {type: string}, day: {type: integer}}, required: [kind, room]}`

var indirect = map[string]struct {
	schema, parameters string
	valid, invalid     []string
}{
	"a tagged union at the root": {booking, "kind desk day room",
		[]string{"{kind: room, room: Elm, day: 3}", "{kind: desk, desk: B4, day: Monday}"},
		[]string{"{}", "{kind: room, desk: B4}", "{kind: desk, desk: B4, room: Elm}", "{kind: room, room: Elm, day: Monday}"}},
	"exactly one of two": {`{type: object, properties: {id: {type: integer}, path: {type: string}}, oneOf: [{required: [id]}, {required: [path]}]}`, "id path",
		[]string{"{id: 1}", "{path: p}"}, []string{"{}", "{id: 1, path: p}"}},
	"an intersection at the root": {`{allOf: [{$ref: "#/$defs/p"}, {properties: {q: {type: string}}, required: [q]}],
  $defs: {p: {properties: {page: {type: integer}}, required: [page]}}}`, "page q",
		[]string{"{page: 1, q: x}"}, []string{"{q: x}", "{page: 1}"}},
	"an intersection of unions": {`{allOf: [{anyOf: [{required: [a]}, {required: [b]}]}, {anyOf: [{required: [c]}, {required: [d]}]}]}`, "a b c d",
		[]string{"{a: 1, d: 1}"}, []string{"{a: 1, b: 1}"}},
	"an optional object": {`{anyOf: [{not: {}}, {type: "null"}, {type: object, properties: {q: {type: string}}, required: [q]}]}`, "q",
		[]string{"{q: x}"}, []string{"{}"}},
	"a reference to a union of unions": {`{$ref: "#/$defs/u", $defs: {u: {oneOf: [{$ref: "#/$defs/v"}, {properties: {c: {type: string}}, required: [c]}]},
  v: {anyOf: [{properties: {a: {type: string}}, required: [a]}, {properties: {b: {type: string}}, required: [b]}]}}}`, "a b c",
		[]string{"{b: x}", "{c: x}"}, []string{"{}", "{a: x, c: x}"}},
	"not, beside a condition": {`{properties: {a: {}, b: {}, c: {}}, not: {required: [a, b]}, if: {required: [a]}, then: {required: [c]}}`, "a b c",
		[]string{"{b: 1}", "{a: 1, c: 1}"}, []string{"{a: 1}", "{a: 1, b: 1, c: 1}"}},
	"keywords beside a reference": {`{$ref: "#/$defs/b", properties: {extra: {type: string}, name: {maxLength: 2}}, required: [extra],
  $defs: {b: {properties: {name: {type: string}}, required: [name]}}}`, "name extra",
		[]string{"{name: Al, extra: x}"}, []string{"{extra: x}", "{name: Al}", "{name: 1, extra: x}", "{name: Alma, extra: x}"}},
	"a union beside a reference to one": {`{properties: {a: {$ref: "#/$defs/u", anyOf: [{minimum: 5}, {maximum: 0}]}},
  $defs: {u: {anyOf: [{type: integer}, {type: string}]}}}`, "a", []string{"{a: 6}"}, []string{"{a: 2}", "{a: 6.5}"}},
	"an anchor, used twice": {`{properties: {a: {$ref: "#zip"}, b: {$ref: "#zip"}}, $defs: {z: {$anchor: zip, type: string}}}`, "a b",
		[]string{"{a: x, b: x}"}, []string{"{b: 1}"}},
	"a bundled schema with its own $id": {`{$id: "https://example.com/s/order", properties: {to: {$ref: address}, from: {$ref: /s/address}},
  $defs: {zip: {type: integer}, a: {$id: address, properties: {zip: {$ref: "#/$defs/zip"}}, $defs: {zip: {type: string}}}}}`, "to from",
		[]string{"{to: {zip: x}}"}, []string{"{to: {zip: 1}}", "{from: {zip: 1}}"}},
	"a dynamic reference": {`{$id: "https://example.com/names", properties: {names: {$ref: list}}, $defs: {s: {$dynamicAnchor: item, type: string},
  l: {$id: list, type: array, items: {$dynamicRef: "#item"}, $defs: {any: {$dynamicAnchor: item}}}}}`, "names",
		[]string{"{names: [x]}"}, []string{"{names: [1]}"}},
	"a cycle through oneOf": {`{properties: {f: {$ref: "#/$defs/f"}}, $defs: {leaf: {type: object, required: [field]},
  f: {type: object, required: [of], properties: {of: {oneOf: [{$ref: "#/$defs/leaf"}, {$ref: "#/$defs/f"}]}}}}}`, "f",
		[]string{"{f: {of: {field: x}}}"}, []string{"{f: {of: 1}}"}},
}

func TestIndirectionKeepsItsMeaning(t *testing.T) {
	for name, test := range indirect {
		made := withInput(t, test.schema)
		var parameters []string
		for _, parameter := range made.Parameters() {
			parameters = append(parameters, parameter.Key)
		}
		if strings.Join(parameters, " ") != test.parameters {
			t.Errorf("%s: the parameters are %q", name, parameters)
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf", "not", "enum"} {
			if made.Schema.Node().Get(keyword) != nil || strings.Contains(string(made.Schema), `ef":`) {
				t.Errorf("%s: servers refuse %s", name, made.Schema)
			}
		}
		before, after := acceptor(t, parsed(t, test.schema)), acceptor(t, made.Schema.Node())
		for _, arguments := range slices.Concat(test.valid, test.invalid) {
			if want := slices.Contains(test.valid, arguments); before(arguments) != want || after(arguments) != want {
				t.Errorf("%s: %s is valid: %t as written, %t under %s", name, arguments, before(arguments), after(arguments), made.Schema)
			}
		}
	}
}

func TestAnyRootUnionRequiresWhatItDid(t *testing.T) {
	names := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d"}), rapid.ID)
	var draw func(t *rapid.T, depth int) string
	draw = func(t *rapid.T, depth int) string {
		text := "{required: [" + strings.Join(names.Draw(t, "required"), ", ") + "]"
		for _, keyword := range []string{"allOf", "anyOf"} {
			if depth > 0 && rapid.Bool().Draw(t, keyword) {
				text += fmt.Sprintf(", %s: [%s, %s]", keyword, draw(t, depth-1), draw(t, depth-1))
			}
		}
		return text + "}"
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		written, arguments := draw(t, 2), tree.NewObject()
		for _, name := range names.Draw(t, "given") {
			arguments.Set(name, tree.NewString("x"))
		}
		made, want := withInput(t, written), acceptor(t, parsed(t, written))(string(arguments.Raw()))
		if missing := made.Requirements().Missing(arguments); (missing == nil) != want || acceptor(t, made.Schema.Node())(string(arguments.Raw())) != want {
			t.Fatalf("%s is valid: %t, but lacks %q under %s", arguments.Raw(), want, missing, made.Schema)
		}
	})
}

func TestTheTagChoosesWhatIsRequired(t *testing.T) {
	made := withInput(t, booking)
	for arguments, want := range map[string]string{"{kind: room, desk: B4}": "room", "{kind: desk, desk: B4}": "", "{room: Elm}": "kind", "{}": "kind desk"} {
		if got := strings.Join(made.Requirements().Missing(parsed(t, arguments)), " "); got != want {
			t.Errorf("%s lacks %q, want %q", arguments, got, want)
		}
	}
	if always := made.Requirements().Missing(nil); !slices.Equal(always, []string{"kind"}) {
		t.Errorf("every call must give %q", always)
	}
	const first = `{"type":"object","properties":{"kind":{"type":"string","const":"desk"},"desk":{"type":"string"},"day":{"type":"string"}},` +
		`"required":["kind","desk"]}`
	if got := made.FirstForm().Raw(); got != first {
		t.Errorf("the first form is %s", got)
	}
}

func TestAnAddedParameterFitsEveryBranch(t *testing.T) {
	schema := withInput(t, booking).Schema.Node()
	AddParameter(schema, "key", tree.NewObject())
	if !acceptor(t, schema)("{kind: desk, desk: B4, key: k}") {
		t.Errorf("got %s", schema.Raw())
	}
}

func TestDiscriminatorsChooseASubtype(t *testing.T) {
	const heirs = `
  Van: {allOf: [{$ref: "#/$defs/Ride"}, {properties: {seats: {type: integer}}, required: [seats]}]}
  Bike: {allOf: [{$ref: "#/$defs/Ride"}, {properties: {gears: {type: integer}}}]}
  Ride: {type: object, required: [by], properties: {by: {type: string}, fare: {type: number}}, `
	const listed = `, oneOf: [{$ref: "#/$defs/Van"}, {$ref: "#/$defs/Bike"}]`
	for discriminator, tags := range map[string][2]string{
		`discriminator: {propertyName: by}`:                                            {"Van", "Bike"},
		`discriminator: {propertyName: by, mapping: {van: "#/$defs/Van", bike: Bike}}`: {"van", "bike"},
		`discriminator: {propertyName: by, mapping: {van: Van}}` + listed:              {"van", "Bike"},
	} {
		made := withInput(t, `properties: {ride: {$ref: "#/$defs/Ride"}, van: {$ref: "#/$defs/Van"}}`+"\n$defs:"+heirs+discriminator+"}")
		accepts, spelled := acceptor(t, made.Schema.Node()), strings.NewReplacer("VAN", tags[0], "BIKE", tags[1])
		for arguments, want := range map[string]bool{
			"{ride: {by: VAN, seats: 7}}": true, "{ride: {by: BIKE, gears: 3}}": true, "{van: {by: VAN, seats: 7}}": true,
			"{ride: {by: VAN}}": false, "{ride: {by: BIKE, gears: many}}": false, "{ride: {by: tram}}": false,
			"{ride: {by: BIKE, fare: free}}": false, "{van: {by: BIKE}}": false,
		} {
			if accepts(spelled.Replace(arguments)) != want {
				t.Errorf("%s: %s should be valid: %t, under %s", discriminator, arguments, want, made.Schema)
			}
		}
	}
}

func TestASchemasNameIsNoTagWhereItHasOthers(t *testing.T) {
	made := withInput(t, `
properties: {part: {discriminator: {propertyName: type}, oneOf: [{$ref: "#/$defs/Text"}, {$ref: "#/$defs/Link"}, {$ref: "#/$defs/Media"}]}}
$defs:
  Text: {required: [text], properties: {type: {type: string, default: text}}}
  Link: {required: [url], properties: {type: {anyOf: [{enum: [link]}, {type: "null"}]}}}
  Media: {oneOf: [{properties: {type: {const: image}}}, {properties: {type: {const: sound}}}]}`)
	for _, part := range []string{"{type: text, text: x}", "{type: link, url: x}", "{type: sound}"} {
		if !acceptor(t, made.Schema.Node())("{part: " + part + "}") {
			t.Errorf("%s is refused by %s", part, made.Schema)
		}
	}
}

func TestACutArrayKeepsItems(t *testing.T) {
	for items, want := range map[string]string{
		`{type: object, properties: {any: {$ref: "#/$defs/l"}}}`: `{"type":"object","properties":{"any":{"type":"array","items":{"type":"object"}}}}`,
		`{$ref: "#/$defs/l"}`: `{"type":"array","items":{}}`,
	} {
		made := withInput(t, `{properties: {l: {$ref: "#/$defs/l"}}, $defs: {l: {type: array, items: `+items+`}}}`)
		if got := made.Parameters()[0].Value.Get("items").Raw(); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestIndirectionThatLeadsNowhereIsRefused(t *testing.T) {
	for written, want := range map[string]string{
		`{$ref: "#"}`: "in a circle",
		`{properties: {a: {$ref: "#/$defs/x"}}, $defs: {x: {$ref: "#/$defs/y"}, y: {$ref: "#/$defs/x"}}}`: "in a circle",
		"properties:\n  a:\n    $ref: #/$defs/x":                                                          "has no address",
		`{properties: {a: {$dynamicRef: "#gone"}}}`:                                                       "points at nothing",
		`{properties: {$ref: more.json}}`:                                                                 "points at nothing",
		`{type: object, properties: {a: {$ref: "#/type"}}}`:                                               "which is no schema",
		`{oneOf: [{type: object}, {type: objekt, required: [a]}]}`:                                        "not the JSON schema of an object",
		`{oneOf: [{type: string}, {type: array}]}`:                                                        "not the JSON schema of an object",
		`{properties: {a: {discriminator: {propertyName: k, mapping: {x: other.json}}}}}`:                 "other.json",
	} {
		if got, err := InputSchema("a", parsed(t, written)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %q", written, got, err, want)
		}
	}
}

func FuzzInputSchema(f *testing.F) {
	for _, test := range indirect {
		f.Add(test.schema)
	}
	f.Add(`{$ref: "#/$defs/a", $defs: {a: {discriminator: {propertyName: k, mapping: {x: b}}}, b: {allOf: [{$ref: "#/$defs/a"}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		written, err := tree.Parse("t", []byte(text))
		if err != nil {
			return
		}
		before := written.Raw()
		schema, err := InputSchema("a", written)
		if written.Raw() != before {
			t.Errorf("its input became %s", written.Raw())
		}
		if made := (Tool{Schema: schema}); err == nil {
			made.Requirements().Missing(tree.NewObject())
			if !made.FirstForm().Get("properties").Is(tree.Object) || unionKeyword(schema.Node()) != "" {
				t.Errorf("got %s", schema)
			}
		}
	})
}
