package fake

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

var giveaway = regexp.MustCompile(`(?i)string|example|lorem|mock|canary|placeholder|\{[a-z0-9_|]+\}`)

// validator checks texts against a schema with an independent implementation.
func validator(t *testing.T, schema tree.Raw) func(text string) {
	t.Helper()
	parse := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("schema.json", parse(string(schema))); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) {
		t.Helper()
		if err := compiled.Validate(parse(text)); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
}

// TestRegistries covers the bundled tools, and real registries where a folder of them lies beside the repository.
func TestRegistries(t *testing.T) {
	lists := [][]byte{bundled.Tools()}
	paths, _ := filepath.Glob("../../../../shared/data/registries/*.json")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lists = append(lists, content)
	}
	for _, list := range lists {
		tools, err := tool.FromList(tree.Raw(list).Node())
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range tools {
			t.Run(each.Name, func(t *testing.T) {
				checkInput := validator(t, each.Schema)
				for seed, prompt := range []string{"", "", `Close "flaky build" #12 in src/app.go, see https://x.test/a.`} {
					args := Arguments(each, prompt, uint64(seed))
					checkInput(string(args))
					result := Result(each, args.Node(), uint64(seed))
					if each.OutputSchema != "" {
						validator(t, each.OutputSchema)(result)
					}
					if result == "" || giveaway.MatchString(result) {
						t.Errorf("got %q", result)
					}
				}
			})
		}
	}
}

func TestValuesFollowTheirSchema(t *testing.T) {
	schemas, err := tree.ReadFile("testdata/schemas.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, schema := range schemas.Fields {
		t.Run(schema.Key, func(t *testing.T) {
			wrapped := `{"type":"object","required":["value"],"properties":{"value":` + schema.Value.Raw() + `}}`
			check, made := validator(t, wrapped), tool.Tool{Name: "get_thing", Schema: wrapped, OutputSchema: wrapped}
			for seed := range uint64(40) {
				check(string(Arguments(made, `Use "north" and 7.5`, seed)))
				check(Result(made, tree.NewObject(), seed))
				check(Result(made, tree.Raw(`{"value":"north"}`).Node(), seed))
			}
		})
	}
}

func TestResultFollowsThePurpose(t *testing.T) {
	for _, test := range []struct{ name, description, args, wantPattern string }{
		{"list_orders", "", `{"status":"held"}`, `"items":\[(\{"id":[^}]*"amount":\d+\.\d\d,[^}]*"status":"held"[^}]*\},?){3,4}\]`},
		{"getIssue", "", `{"issue_number":7,"token":"s3cret"}`, `^\{"issue_number":7,"title":"[A-Z]`},
		{"delete_user", "", `{"id":"u7"}`, `^\{"success":true,"result":"removed","id":"u7"\}$`},
		{"git_branch", "List Git branches", `{}`, `"items":\[\{"name":"\w+/`},
		{"git_commit", "Records changes", `{}`, `"committed","sha":"[0-9a-f]{40}"`},
		{"issue_tool", "", `{"method":"create"}`, `"created","number":\d+`},
		{"git_diff", "", `{}`, `^diff --git`},
		{"frobnicate", "", `{}`, `^\{"id":"\w+","name":"[A-Z]`},
	} {
		got := Result(tool.Tool{Name: test.name, Description: test.description}, tree.Raw(test.args).Node(), 1)
		if !regexp.MustCompile(test.wantPattern).MatchString(got) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.wantPattern)
		}
	}
}

func TestArgumentsComeFromThePrompt(t *testing.T) {
	schema := tree.Raw(`{"required":["path","url","title","from","to","unit"],"properties":{"path":{},"url":{},"title":{},
		"from":{"type":"number"},"to":{"type":"integer"},"unit":{"enum":["km","miles","yards"]},"optional":{}}}`)
	got := Arguments(tool.Tool{Schema: schema}, `Save https://x.test/a as notes/a.md, call it 'Trip', and scale 2.5 to 40 miles.`, 1)
	if want := tree.Raw(`{"path":"notes/a.md","url":"https://x.test/a","title":"Trip","from":2.5,"to":40,"unit":"miles"}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEverySlotOfTheLexiconHasWords(t *testing.T) {
	for _, braced := range slot.FindAllString(string(lexiconFile), -1) {
		name := strings.Trim(braced, "{}")
		if lexicon().Texts[name] == nil && !isNumeric(name) && !slices.Contains([]string{"day", "clock", "hex3", "hex4"}, name) {
			t.Errorf("nothing fills %s", braced)
		}
	}
}

func FuzzAnySchemaGivesBoundedJSON(f *testing.F) {
	for _, schema := range []string{
		strings.Repeat(`{"type":"array","minItems":1e9,"items":`, 90) + `{}` + strings.Repeat(`}`, 90),
		strings.Repeat(`{"required":["a","b","c"],"additionalProperties":`, 90) + `{}` + strings.Repeat(`}`, 90),
		`{"minItems":1e9,"items":{"type":"string","minLength":1e9}}`,
		`{"minItems":50,"uniqueItems":true,"items":{"const":"` + strings.Repeat("x", 5000) + `"}}`,
		`{"minItems":50,"items":{"pattern":"^((((a+)+)+)+)+$b"}}`,
		`{"type":"integer","minimum":1e308,"multipleOf":1e-300}`,
		`{"type":"number","minimum":5,"maximum":-1e999,"multipleOf":0}`,
		`{"anyOf":[true,3],"type":[],"enum":[],"properties":7}`,
	} {
		f.Add(schema)
	}
	f.Fuzz(func(t *testing.T, schema string) {
		if tree.Raw(schema).Node() == nil {
			return
		}
		made := tool.Tool{Name: "get", Schema: `{"required":["a"],"properties":{"a":` + tree.Raw(schema) + `}}`, OutputSchema: tree.Raw(schema)}
		for _, got := range []string{string(Arguments(made, "'a' 1", 1)), Result(made, tree.NewObject(), 1)} {
			if !json.Valid([]byte(got)) || len(got) > 2*maxBytes+6*len(schema) {
				t.Errorf("got %d bytes: %.200s", len(got), got)
			}
		}
	})
}
