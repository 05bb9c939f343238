package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/tree"
)

func publicFile(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs("../../shared/data/" + name)
	if _, statErr := os.Stat(path); err != nil || statErr != nil {
		t.Skip("no public data")
	}
	return path
}

func TestEveryPublicRegistryImportsAndRuns(t *testing.T) {
	t.Parallel()
	for name, tools := range map[string]string{
		"github.json": "114", "notion.json": "24", "filesystem.json": "14", "git.json": "12", "petstore.openapi.yaml": "19",
	} {
		p := newProject(t, nil)
		p.wantText(p.toolcanary(0, "init", publicFile(t, "registries/"+name)).stderr, "with "+tools+" tools")
		p.wantText(p.toolcanary(0, "generate", "--sample", "5").stderr, "generate: "+tools+" tools")
		p.toolcanary(0, "execute")
		if snapshot := p.read("tools.json"); strings.Contains(snapshot, `"$ref"`) || p.toolcanary(0, "snapshot").stdout != snapshot {
			t.Errorf("%s: the snapshot holds a reference, or changes when it is read again", name)
		}
	}
}

// bfclRows reads a BFCL file with none of the product's code.
func bfclRows[T any](t *testing.T, path string) (rows []T) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		rows = append(rows, decode[T](t, line))
	}
	return rows
}

type bfclQuestion struct {
	Question [][]llmtest.Message
	Function []llmtest.Function
}

// bfclValue turns a mapping of accepted values into one value, taking the first or the last of each list.
func bfclValue(accepted any, last bool) any {
	switch v := accepted.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = bfclValue(item, last)
		}
		return items
	case map[string]any:
		chosen := map[string]any{}
		for key, listed := range v {
			options := listed.([]any)
			option := options[0]
			if last {
				option = options[len(options)-1]
			}
			if option != "" {
				chosen[key] = bfclValue(option, last)
			}
		}
		return chosen
	}
	return accepted
}

// bfclKey tells a question by all that a server sees of it, so a request with any other tools finds no answer.
func bfclKey(prompt string, tools []llmtest.Function) string {
	var parts []string
	for _, t := range tools {
		parts = append(parts, strings.ReplaceAll(t.Name, ".", "_")+" "+t.Description)
	}
	slices.Sort(parts)
	return prompt + strings.Join(parts, "\n")
}

func TestBFCLsOwnAnswersScoreAsCorrect(t *testing.T) {
	t.Parallel()
	questions, answers := publicFile(t, "bfcl/BFCL_v4_multiple.json"), publicFile(t, "bfcl/possible_answer/BFCL_v4_multiple.json")
	truths := bfclRows[struct {
		Calls []map[string]map[string]any `json:"ground_truth"`
	}](t, answers)
	byKey := map[string]map[string]map[string]any{}
	for i, q := range bfclRows[bfclQuestion](t, questions) {
		byKey[bfclKey(q.Question[0][0].Content, q.Function)] = truths[i].Calls[0]
	}
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		var offered []llmtest.Function
		for _, tool := range r.Tools {
			offered = append(offered, tool.Function)
		}
		for name, accepted := range byKey[bfclKey(r.Prompt(), offered)] {
			arguments := bfclValue(accepted, r.Model == "last").(map[string]any)
			if r.Model == "spoilt" {
				for parameter := range accepted {
					arguments[parameter] = "spoilt"
				}
			}
			return llmtest.Calls(llmtest.Call{Name: strings.ReplaceAll(name, ".", "_"), Arguments: tree.Compact(arguments)})
		}
		if r.Model == "spoilt" && len(offered) > 0 {
			return llmtest.Calls(llmtest.Call{Name: offered[0].Name, Arguments: "{}"})
		}
		return llmtest.Say("None of my tools does that.")
	})
	p := newProject(t, map[string]string{"toolcanary.yaml": fmt.Sprintf(`
bfcl: [{questions: %q, answers: %q}, {questions: %q}]
models: [{url: %[4]q, model: first}, {url: %[4]q, model: last}, {url: %[4]q, model: spoilt}]
conditions: [baseline]
seeds: [1]
max_turns: 1`, questions, answers, publicFile(t, "bfcl/BFCL_v4_irrelevance.json"), url)})
	p.toolcanary(0, "generate")
	p.toolcanary(0, "execute", "--no-doctor")
	p.toolcanary(0, "ingest")
	p.wantRows(`select model, split_part(case_id, '_', 1), category, count(*) from trials group by all order by all`, strings.Join([]string{
		"first,irrelevance,correct,240", "first,multiple,correct,200",
		"last,irrelevance,correct,240", "last,multiple,correct,200",
		"spoilt,irrelevance,wrong-tool,240", "spoilt,multiple,bad-arguments,200",
	}, "\n"))

	p.write("pooled.yaml", fmt.Sprintf("bfcl: [{questions: %q, answers: %q, pooled: true}]", questions, answers))
	p.wantText(p.toolcanary(0, "generate", "--config", "pooled.yaml", "--run", "pooled").stderr, "443 tools", "200 cases")
}

func TestInitFromAURLStoresNoKeyAndCallsNoTool(t *testing.T) {
	t.Parallel()
	const key = "s3cret-key-0042"
	var called atomic.Bool
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, nil)
	add := func(name string) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				called.Store(true)
				return &mcp.CallToolResult{}, nil
			})
	}
	add("list_notes")
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer web.Close()
	p := newProject(t, nil)
	p.env = []string{"NOTES_TOKEN=" + key}
	p.wantText(p.toolcanary(2, "init", web.URL).stderr, "401")
	p.wantText(p.toolcanary(2, "init", web.URL, "--header", "Authorization: Bearer "+key).stderr, "holds a key")
	p.toolcanary(0, "init", web.URL, "--header", "Authorization: Bearer ${NOTES_TOKEN}")
	add("delete_note")
	p.wantText(p.toolcanary(0, "snapshot", "--out", "tools.json").stderr, "2 tools")
	if p.toolcanary(0, "run"); called.Load() {
		t.Error("a tool was really called")
	}
	p.write("toolcanary.yaml", strings.Replace(p.read("toolcanary.yaml"), "# live: [TOOL]", "live: [list_notes]", 1))
	p.toolcanary(0, "generate", "--run", "runs/live")
	p.wantText(p.read("runs/live/plan.json"), "${NOTES_TOKEN}", web.URL)
	for _, glob := range []string{"*.*", "runs/live/*.json"} {
		for name, content := range p.snapshot(glob) {
			if strings.Contains(content, key) {
				t.Errorf("%s holds the key", name)
			}
		}
	}
}
