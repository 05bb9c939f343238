package argcheck

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"toolcanary/internal/util/tree"
)

func TestBreaches(t *testing.T) {
	for _, test := range []struct{ property, value, want string }{
		{`{"type":"integer","maximum":5}`, `5.0`, `[]`},
		{`{"type":"integer"}`, `"5"`, `[{p got string, want integer}]`},
		{`{"type":"integer"}`, `1,"z":1,"q":2`, `[{q no such property} {z no such property}]`},
		{`{"items":{"required":["a"]}}`, `[{"a":1},{}]`, `[{p p.1.a: required}]`},
		{`{"type":"string","nullable":true}`, `null`, `[]`},
		{`{"items":[{"type":"string"}]}`, `[1]`, `[{p p.0: got number, want string}]`},
		{`{"minimum":1,"exclusiveMinimum":true}`, `1`, `[{p exclusiveMinimum: got 1, want 1}]`},
		{`{"pattern":"^(?!x)"}`, `"x"`, `[]`},
		{`{"minimum":0}`, `1e999999999`, `[]`},
	} {
		schema, err := Compile(tree.Raw(`{"additionalProperties":false,"properties":{"p":` + test.property + `}}`))
		if err != nil {
			t.Fatal(test.property, err)
		}
		if got := fmt.Sprint(schema.Breaches(tree.Raw(`{"p":` + test.value + `}`).Node())); got != test.want {
			t.Errorf("%s against %s: got %s, want %s", test.value, test.property, got, test.want)
		}
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a URL was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{server.URL, "file://" + filepath.ToSlash(file)} {
		if _, err := Compile(tree.Raw(`{"$ref":"` + target + `"}`)); err == nil {
			t.Errorf("%s was resolved", target)
		}
		if _, err := Compile(tree.Raw(`{"$schema":"` + target + `"}`)); err != nil {
			t.Error(err)
		}
	}
}
