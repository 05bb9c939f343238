package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
)

// notesServer is an MCP server whose tools all answer "from the server".
type notesServer struct {
	*httptest.Server
	mcp *mcp.Server
}

func startNotesServer(t *testing.T, instructions, session string, tools ...mcp.Tool) notesServer {
	s := notesServer{mcp: mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, &mcp.ServerOptions{Instructions: instructions})}
	for _, tool := range tools {
		s.add(tool)
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, nil)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Session") != session {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s notesServer) add(tool mcp.Tool) {
	tool.InputSchema = json.RawMessage(`{"type":"object"}`)
	s.mcp.AddTool(&tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "from the server " + call.Extra.Header.Get("X-Session")}}}, nil
	})
}

func TestSnapshotsOfSeveralServersAreCheckedAndUpdated(t *testing.T) {
	t.Parallel()
	notes := startNotesServer(t, "List before you delete.", "", mcp.Tool{Name: "list"}, mcp.Tool{Name: "debug"})
	mail := startNotesServer(t, "", "", mcp.Tool{Name: "list"})
	p := newProject(t, map[string]string{
		"toolcanary.yaml": fmt.Sprintf("tools:\n- {file: notes.json, mcp: {url: %q}, except: [debug]}\n"+
			"- {file: mail.json, mcp: {url: %q}, prefix: mail_}\ncases: cases.yaml", notes.URL, mail.URL),
		"cases.yaml": "- {id: a, prompt: p, correct: [list]}",
	})
	p.wantText(p.toolcanary(1, "snapshot", "--check").stderr, "notes.json, mail.json")
	p.toolcanary(0, "snapshot", "--update")
	p.wantText(p.read("notes.json"), `"instructions": "List before you delete."`)
	notes.add(mcp.Tool{Name: "debug", Description: "Left out of runs."})
	p.toolcanary(0, "snapshot", "--check")

	saved := p.read("mail.json")
	mail.add(mcp.Tool{Name: "list", Description: "Reworded."})
	p.wantText(p.toolcanary(1, "snapshot", "--check").stdout, "notes.json: up to date", `mail.json: "mail_list" changed its description`)
	p.wantText(p.toolcanary(0, "generate", "--run", "fresh").stderr, "differ from mail.json")
	p.wantText(p.read("fresh/pool.json"), "Reworded.")
	if p.read("mail.json") != saved {
		t.Error("the snapshot was written")
	}

	notes.Close()
	p.wantText(p.toolcanary(0, "generate", "--run", "offline").stderr, "notes.json is unchecked")
	p.wantText(p.read("offline/plan.json"), "List before you delete.")
	p.wantText(p.toolcanary(2, "snapshot", "--check").stdout, "mail_list")
}

func TestLiveCallsTakeTheirValuesFromTheConfigAndRespectReadOnly(t *testing.T) {
	t.Parallel()
	const session, instructions = "S3cr3t" + "Val99", "Notes are private."
	server := startNotesServer(t, instructions, session,
		mcp.Tool{Name: "list_marked", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, mcp.Tool{Name: "list_safe"}, mcp.Tool{Name: "list_unmarked"})
	var uninstructed atomic.Bool
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if !strings.HasSuffix(r.Messages[0].Content, "\n\n"+instructions) {
			uninstructed.Store(true)
		}
		if r.Turn() > 1 {
			return llmtest.Say("Done.")
		}
		return callOf(r.Prompt())
	})
	config := fmt.Sprintf("tools: [{mcp: {url: %q, headers: {X-Session: %s}}, live: [list_marked, list_safe, list_unmarked], safe: [list_safe]}]\n"+
		"cases: cases.yaml\nconditions: [baseline]\nseeds: [1]\nmodels: [{url: %q, model: scripted}]", server.URL, session, url)
	p := newProject(t, map[string]string{"first.yaml": config, "cases.yaml": `
- {id: marked, prompt: list_marked, correct: [list_marked], read_only: true}
- {id: safe, prompt: list_safe, correct: [list_safe], read_only: true}
- {id: unmarked, prompt: list_unmarked, correct: [list_unmarked], read_only: true}
- {id: writable, prompt: list_unmarked, correct: [list_unmarked]}`})
	p.wantText(p.toolcanary(0, "generate", "--config", "first.yaml").stderr, `"list_unmarked" gets made-up results`)
	p.toolcanary(0, "execute", "--no-doctor", "--cases", "marked")

	if err := os.Rename(p.path("first.yaml"), p.path("moved.yaml")); err != nil {
		t.Fatal(err)
	}
	p.write("toolcanary.yaml", config+"\n# another project")
	p.wantText(p.toolcanary(2, "execute", "--no-doctor").stderr, "needs values from the config", "--config FILE")
	p.toolcanary(0, "execute", "--no-doctor", "--cases", "safe", "--config", "moved.yaml")
	p.write("toolcanary.yaml", config)
	p.toolcanary(0, "execute", "--no-doctor")

	p.toolcanary(0, "ingest")
	p.wantRows("select case_id, result_source from calls order by all", "marked,live\nsafe,live\nunmarked,made_up\nwritable,live")
	p.wantRows("select distinct result from events where result_source = 'live'", "from the server [key]")
	for name, content := range p.snapshot("runs/default/*.json") {
		if strings.Contains(content, session) {
			t.Errorf("%s holds the header's value", name)
		}
	}
	if uninstructed.Load() {
		t.Error("a request lacked the server's instructions")
	}
	p.write("toolcanary.yaml", strings.Replace(config, "safe: [list_safe]", "safe: [list_safe, list_unmarked]", 1))
	p.wantText(p.toolcanary(2, "generate").stderr, "list_safe list_unmarked")
}

func TestAnAgentAndAServedClientGetInstructionsInTheHandshake(t *testing.T) {
	t.Parallel()
	server := startNotesServer(t, "Notes are private.", "", mcp.Tool{Name: "list_notes"})
	p := newProject(t, map[string]string{
		"toolcanary.yaml": fmt.Sprintf("tools: [{mcp: {url: %q}}]\ncases: cases.yaml\nconditions: [baseline]\nseeds: [1]\nsystem: Be brief.\n", server.URL) +
			"models: [{name: a, command: [scripted-agent, instructions]}]",
		"cases.yaml": "- {id: a, prompt: p, correct: [list_notes]}",
	})
	if client, _ := p.serveStdio("c", "--run", "served"); client.InitializeResult().Instructions != "Notes are private." {
		t.Errorf("the client was told %q", client.InitializeResult().Instructions)
	}
	p.toolcanary(0, "run")
	p.wantRows("select text from events where type = 'reply'", "Notes are private. | Be brief.")
}
