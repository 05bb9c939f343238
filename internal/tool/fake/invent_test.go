package fake

import (
	"cmp"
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
	"toolcanary/internal/util/digest"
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

// testdata/results.yaml has calls, each with what its result must and must not show.
func TestResultsFitTheirCall(t *testing.T) {
	root, err := tree.ReadFile("testdata/results.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var tests []struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Args        tree.Raw `json:"args"`
		Output      tree.Raw `json:"output"`
		Has         string   `json:"has"`
		Lacks       string   `json:"lacks"`
	}
	if err := tree.Decode(root, &tests); err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		for seed := range uint64(10) {
			got := Result(tool.Tool{Name: test.Name, Description: test.Description, OutputSchema: test.Output}, cmp.Or(test.Args, "{}").Node(), seed)
			if !regexp.MustCompile(test.Has).MatchString(got) || test.Lacks != "" && regexp.MustCompile(test.Lacks).MatchString(got) {
				t.Errorf("%s(%s) = %s, want %s and not %s", test.Name, test.Args, got, test.Has, test.Lacks)
				break
			}
		}
	}
}

func TestEveryListAgreesWithItsCall(t *testing.T) {
	nouns := strings.Fields("products cards issues commits users pods files tables events orders labels fields messages activity widgets")
	searches := strings.Fields("query q keywords searchTerm searchTitle search_string nameFilter title_contains")
	seed := uint64(0)
	for _, domain := range []string{"", "Kubernetes", "GitHub", "SQL", "Slack", "a calendar"} {
		for _, noun := range nouns {
			for _, search := range searches {
				seed++
				limit, name := 1+int(seed%3), []string{"get_", "list_", "search_"}[seed/3%3]+noun
				args := tree.NewObject().Set(search, tree.NewString("quokka")).Set("status", tree.NewString("held")).Set("limit", whole(limit))
				got := tree.Raw(Result(tool.Tool{Name: name, Description: "For " + domain}, args, seed)).Node()
				items, seen := got.Fields[len(got.Fields)-1].Value.Items, map[string]bool{}
				if len(items) == 0 || len(items) > limit {
					t.Fatalf("%s(%s) = %s, want 1 to %d records", name, args.Raw(), got.Raw(), limit)
				}
				for _, item := range items {
					text := strings.ToLower(string(item.Raw()))
					if !strings.Contains(text, "quokka") || item.Get("status").Str() != "held" || seen[text] {
						t.Fatalf("%s(%s) = %s, want distinct records with the word and the status", name, args.Raw(), got.Raw())
					}
					seen[text] = true
				}
			}
		}
	}
}

func TestARecordIsNotChangedBeforeItWasMade(t *testing.T) {
	made := tool.Tool{Name: "get_note", OutputSchema: `{"properties":{"createdTime":{"type":"string"},"updated_at":{"type":"string","format":"date-time"}}}`}
	got := tree.Raw(Result(made, tree.NewObject(), 1)).Node()
	if created := got.Get("createdTime").Str(); created == "" || got.Get("updated_at").Str() < created {
		t.Errorf("got %s", got.Raw())
	}
}

// Stored runs hold these arguments, in baselines' calls and in the descriptions that an attack edited. The hash is the release's.
func TestArgumentsStayAsReleased(t *testing.T) {
	var made []string
	for _, noun := range strings.Fields("branch tag repository user team label workflow product item issue order web thing") {
		schema := tree.Raw(`{"required":["name","title","since","body","file"],"properties":{"file":{"required":["name"]}}}`)
		made = append(made, string(Arguments(tool.Tool{Name: "get_" + noun, Schema: schema}, "", 1)))
	}
	if got := digest.Of(made...); got != "272c26c8ea9aa6af" {
		t.Errorf("got %s, of %s", got, made)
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

func TestEverySlotHasWords(t *testing.T) {
	builtIn := []string{"name", "day", "same_day", "clock", "hex3", "hex4", "found_path", "origin"}
	for _, parts := range answerSlot.FindAllStringSubmatch(regexp.MustCompile(`(?m)^#.*`).ReplaceAllString(string(lexiconFile)+string(answersFile), ""), -1) {
		name := parts[1][strings.LastIndex(parts[1], "|")+1:]
		if parts[2] == "" && lexicon().Texts[name] == nil && book().Words[name] == nil && !isNumeric(name) && !slices.Contains(builtIn, name) {
			t.Errorf("nothing fills %s", parts[0])
		}
	}
	for _, a := range book().Answers {
		if i := slices.IndexFunc(a.In, func(domain string) bool { return book().Domains[domain] == nil }); i >= 0 {
			t.Errorf("no domain %s", a.In[i])
		}
	}
}

func FuzzAnyCallGivesABoundedResult(f *testing.F) {
	f.Add("run_query", "Run SQL.", `{"sql":"select a, count(*) as n, * from t where id = 5 limit 0"}`)
	f.Add("search_files", "", `{"path":"/a","pattern":"**/*.go","query":"is:open \"x\"","since":"2026-01-01","limit":1}`)
	f.Add("list_rows", "Returns a list", `{"filter":"{a} = 'x' AND text ~ \"\"","where":{"name":[],"":1},"expression":"1/0","paths":[1]}`)
	f.Add("kubectl_get", "Kubernetes", `{"kind":"_","action":"-","url":"%","":[null]}`)
	f.Fuzz(func(t *testing.T, name, description, arguments string) {
		if args := tree.Raw(arguments).Node(); args.Is(tree.Object) {
			made := tool.Tool{Name: name, Description: description}
			if got := Result(made, args, 1); got == "" || len(got) > 2*maxBytes+20*len(name+arguments) || got != Result(made, args, 1) {
				t.Errorf("got %d bytes: %.200s", len(got), got)
			}
		}
	})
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
