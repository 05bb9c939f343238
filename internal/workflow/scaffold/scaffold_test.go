package scaffold

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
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

// loadProject reads the project as generate would.
func loadProject(t *testing.T, opts Options) (*config.Config, []suite.Case) {
	t.Helper()
	if err := Init(t.Context(), opts); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(opts.Config, nil)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := load.Read(t.Context(), c.Located(), load.AsSaved)
	original, _ := load.Read(t.Context(), []config.ToolSource{opts.Source}, load.AsSaved)
	if err != nil || tree.Compact(snapshot) != tree.Compact(original) {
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
		t.Fatalf("got %s", tree.Compact(cases))
	}
	for i, c := range cases {
		if c.Prompt != want[i] || !c.Draft || c.Correct[0][0].Tool != c.ID {
			t.Errorf("got %s, want the prompt %q", tree.Compact(c), want[i])
		}
	}
}

func TestEachCurrentToolGetsADraftByRule(t *testing.T) {
	_, cases := loadProject(t, start(t))
	wantPrompts(t, cases, "Please get an order. Use order id 7.", "A.", "Please list open orders.", "天气.")
}

func TestAModelDraftsWhereItsReplyCanBeUsed(t *testing.T) {
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		return llmtest.Say(map[string]string{
			"get_order": "```json\n{\"request\": \"Where is\\n order 7?\"}\n```", "listOpenOrders": `{"request": "Call listOpenOrders."}`, "天气": `{"request": "..."}`,
		}[tree.Raw(r.Prompt()).Node().Get("name").Str()])
	})
	c, cases := loadProject(t, start(t, config.Override{Flag: "url", Value: url}, config.Override{Flag: "model", Value: "a/b:1"}, config.Override{Flag: "concurrency", Value: "2"}))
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
	url := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Says(http.StatusUnauthorized, "no key") })
	opts := start(t, config.Override{Flag: "url", Value: url}, config.Override{Flag: "model", Value: "m"})
	err := Init(t.Context(), opts)
	if made, _ := os.ReadDir(filepath.Dir(opts.Config)); err == nil || made != nil {
		t.Errorf("got %v, leaving %v", err, made)
	}
}
