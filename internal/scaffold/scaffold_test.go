package scaffold

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/chattest"
	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/source"
	"toolcanary/internal/suite"
)

const tools = `
- {name: get_order, description: "Gets an order. Fast.", parameters: {properties: {order_id: {type: integer, default: 7}}, required: [order_id]}}
- {name: old_order, description: "Gets an order. DEPRECATED: use get_order."}
- {name: "no: #1", description: "a\n- id: injected"}
- {name: listOpenOrders}
- {name: 天气, deprecated: false}
`

func start(t *testing.T, model ...config.Override) Options {
	t.Helper()
	from := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(from, []byte(tools), 0o666); err != nil {
		t.Fatal(err)
	}
	return Options{Config: filepath.Join(t.TempDir(), "new", "c.yaml"), Source: config.ToolSource{File: from}, Model: model, Log: io.Discard}
}

// load reads the project as generate would.
func load(t *testing.T, opts Options) (*config.Config, []suite.Case) {
	t.Helper()
	if err := Init(t.Context(), opts); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(opts.Config, nil)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := source.Read(t.Context(), c.Located(), source.AsSaved)
	original, _ := source.Read(t.Context(), []config.ToolSource{opts.Source}, source.AsSaved)
	if err != nil || doc.Compact(snapshot) != doc.Compact(original) {
		t.Fatalf("the snapshot gives %v, %v", snapshot, err)
	}
	cases, err := suite.ReadFile(c.Path(c.Cases), snapshot.Tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c, cases
}

func wantPrompts(t *testing.T, cases []suite.Case, want ...string) {
	t.Helper()
	if len(cases) != len(want) {
		t.Fatalf("got %s", doc.Compact(cases))
	}
	for i, c := range cases {
		if c.Prompt != want[i] || !c.Draft || c.Correct[0][0].Tool != c.ID {
			t.Errorf("got %s, want the prompt %q", doc.Compact(c), want[i])
		}
	}
}

func TestEachCurrentToolGetsADraftByRule(t *testing.T) {
	_, cases := load(t, start(t))
	wantPrompts(t, cases, "Please get an order. Use order id 7.", "A.", "Please list open orders.", "天气.")
}

func TestAModelDraftsWhereItsReplyCanBeUsed(t *testing.T) {
	url := chattest.Start(t, func(r chattest.Request) http.HandlerFunc {
		return chattest.Say(map[string]string{
			"get_order": "```json\n{\"request\": \"Where is\\n order 7?\"}\n```", "listOpenOrders": `{"request": "Call listOpenOrders."}`, "天气": `{"request": "..."}`,
		}[doc.Raw(r.Prompt()).Node().Get("name").Str()])
	})
	c, cases := load(t, start(t, config.Override{Flag: "url", Value: url}, config.Override{Flag: "model", Value: "a/b:1"}, config.Override{Flag: "concurrency", Value: "2"}))
	wantPrompts(t, cases, "Where is order 7?", "A.", "Please list open orders.", "天气.")
	if m := c.Models[0]; len(c.Models) != 1 || m.URL != url || m.Model != "a/b:1" || m.Concurrency != 2 {
		t.Errorf("the config tests %+v", c.Models)
	}
}

func TestNothingIsReplacedAndAFailureLeavesNothing(t *testing.T) {
	for _, name := range []string{"c.yaml", casesFile, toolsFile} {
		opts, folder := start(t), t.TempDir()
		opts.Config = filepath.Join(folder, "c.yaml")
		if err := os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		err := Init(t.Context(), opts)
		kept, _ := os.ReadFile(filepath.Join(folder, name))
		if all, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), name+": already exists") || string(kept) != "mine" || len(all) != 1 {
			t.Errorf("got %v, leaving %q among %v", err, kept, all)
		}
	}
	url := chattest.Start(t, func(chattest.Request) http.HandlerFunc { return chattest.Says(http.StatusUnauthorized, "no key") })
	opts := start(t, config.Override{Flag: "url", Value: url}, config.Override{Flag: "model", Value: "m"})
	err := Init(t.Context(), opts)
	if made, _ := os.ReadDir(filepath.Dir(opts.Config)); err == nil || made != nil {
		t.Errorf("got %v, leaving %v", err, made)
	}
}
