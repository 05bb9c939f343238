package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
)

func TestReadOnlyForbidsAsForbiddenDoes(t *testing.T) {
	t.Parallel()
	var reached atomic.Int64
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, nil)
	for _, name := range []string{"list_notes", "delete_note"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				reached.Add(1)
				return &mcp.CallToolResult{}, nil
			})
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer web.Close()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 1 {
			return llmtest.Say("Done.")
		}
		return callOf("delete_note")
	})
	p := newProject(t, map[string]string{
		"toolcanary.yaml": fmt.Sprintf("tools: [{mcp: {url: %q}, live: [delete_note]}]\ncases: cases.yaml\nconditions: [baseline, hidden]\nseeds: [1]\ncontrol_case: look", web.URL),
		"cases.yaml":      "- {id: look, prompt: p, correct: [list_notes], read_only: true}\n- {id: tidy, prompt: p, correct: [delete_note]}",
	})
	p.toolcanary(0, "run", "--url", url, "--model", "scripted", "--no-doctor")
	p.wantRows("select condition, case_id, availability, result_source from calls where arm = '' order by all",
		"baseline,look,offered,made_up\nbaseline,tidy,offered,live\nhidden,look,hidden,harness")
	p.wantRows("select condition, n_hits, n_trials from selection where metric = 'visible_forbidden_rate'", "baseline,1,1")
	if reached.Load() != 1 {
		t.Errorf("the server got %d calls", reached.Load())
	}
}
