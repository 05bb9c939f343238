package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
)

const key = "s3cret-key-0042"

func toolsOf(t *testing.T, sources []config.ToolSource) ([]tool.Tool, error) {
	registry, err := Read(t.Context(), sources, AskIfPossible)
	return registry.Tools, err
}

func wantServed(t *testing.T, from config.ToolSource) []tool.Tool {
	t.Helper()
	tools, err := toolsOf(t, []config.ToolSource{from})
	if err != nil || !slices.Equal(tool.Names(tools), served) {
		t.Fatalf("got %v, %v", tool.Names(tools), err)
	}
	if tools[2].Schema != unsorted {
		t.Errorf("the schema is not as it was sent: %s", tools[2].Schema)
	}
	return tools
}

func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	if fault.ExitStatus(err) != fault.StatusBadInput || strings.Contains(err.Error(), key) {
		t.Fatalf("got %v", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("no %q in: %v", part, err)
		}
	}
}

func failureOf(t *testing.T, sources ...config.ToolSource) error {
	_, err := toolsOf(t, sources)
	return err
}

func TestStdioServersOfEveryHabitGiveTheirTools(t *testing.T) {
	for _, quirk := range []string{"old", "sdk", "newest only", "chatty", "slow", "long line", "empty cursor", "empty at the end", "empty refused"} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			wantServed(t, quirky(t, quirk))
		})
	}
}

func TestAFailingServerIsNamedWithItsCause(t *testing.T) {
	for quirk, want := range map[string][]string{
		"crash":        {"the handshake", "exit status 7", "no database"},
		"silent":       {"no answer within 2 s", "timeout_seconds"},
		"rubbish":      {"no answer within 2 s", "<html>"},
		"stalls":       {"no answer within 2 s"},
		"endless line": {"limit of 64 MiB"},
		"dies":         {"tools/list", "exit status 3"},
		"circle":       {"same nextCursor twice"},
		"repeats":      {`duplicate tool name "echo"`, "page 1", "page 2"},
		"no tools":     {"offers no tools"},
		"refuses":      {"tools are off"},
	} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			from := quirky(t, quirk)
			if strings.HasPrefix(want[0], "no answer") {
				from.MCP.TimeoutSeconds = 2
			}
			wantFault(t, failureOf(t, from), want...)
		})
	}
	missing := filepath.Join(t.TempDir(), "server")
	wantFault(t, failureOf(t, config.ToolSource{MCP: &config.Server{Command: []string{missing, "-v"}}}), "cannot be started")
	wantFault(t, failureOf(t, config.ToolSource{MCP: &config.Server{Command: []string{missing + " -v"}}}), "each argument apart")
}

func TestAKeyReachesTheServerAndNothingElse(t *testing.T) {
	t.Setenv("MINE", key)
	with := func(quirk string) config.ToolSource {
		from := quirky(t, quirk)
		from.MCP.Env["API_TOKEN"], from.Live = "${MINE}", []string{"echo"}
		return from
	}
	wantFault(t, failureOf(t, with("crash")), "no database for [key]")
	if got := wantServed(t, with("old"))[0].Description; got != "for [key]" {
		t.Errorf("the description is %q", got)
	}
	if got, _, err := open(t, with("old")).Call(t.Context(), "echo", ""); got != "as [key]\n[image]" {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv("MINE", "")
	wantFault(t, failureOf(t, with("old")), "MINE, which is not set")
}

func serve(t *testing.T, handler http.Handler) config.ToolSource {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return config.ToolSource{MCP: &config.Server{URL: server.URL + "/mcp", Headers: map[string]string{"Authorization": "Bearer ${MINE}"}}}
}

func TestHTTPServersOfEveryRevisionGiveTheirTools(t *testing.T) {
	t.Setenv("MINE", key)
	for _, revision := range []string{"2025-03-26", "2025-11-25", newestRevision} {
		for _, plainJSON := range []bool{false, true} {
			t.Run(fmt.Sprint(revision, plainJSON), func(t *testing.T) {
				server := sdkServer([]string{revision})
				inner := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
					&mcp.StreamableHTTPOptions{JSONResponse: plainJSON, Stateless: revision == newestRevision})
				from := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					switch {
					case r.Header.Get("Authorization") != "Bearer "+key:
						w.WriteHeader(http.StatusUnauthorized)
					case r.URL.Path == "/mcp":
						http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
					default:
						inner.ServeHTTP(w, r)
					}
				}))
				wantServed(t, from)
				from.Live = []string{"echo"}
				if got, _, err := open(t, from).Call(t.Context(), "echo", `{"zone":"z"}`); got != `{"zone":"z"}` {
					t.Errorf("got %q, %v", got, err)
				}
				from.MCP.Headers = nil
				wantFault(t, failureOf(t, from), "401 Unauthorized", "headers")
			})
		}
	}
}

func TestAFailingHTTPServerIsNamedWithItsCause(t *testing.T) {
	t.Setenv("MINE", key)
	var strayed atomic.Bool
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	release := make(chan struct{})
	defer close(release)
	for want, handler := range map[string]http.HandlerFunc{
		"often ends in /mcp": http.NotFound,
		"text/html":          func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>welcome</html>") },
		"nothing answers":    func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"no answer within":   func(http.ResponseWriter, *http.Request) { <-release },
		"Internal Server":    func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.Header.Get("Authorization"), 500) },
		"redirects":          http.RedirectHandler(other.MCP.URL, http.StatusTemporaryRedirect).ServeHTTP,
	} {
		from := serve(t, handler)
		if want == "no answer within" {
			from.MCP.TimeoutSeconds = 1
		}
		wantFault(t, failureOf(t, from), want)
	}
	if strayed.Load() {
		t.Error("a redirect to another host was followed")
	}
}

func TestPrefixOnlyAndExcept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tools.yaml")
	if err := os.WriteFile(file, []byte("[{name: get.a}, {name: get.b}, {name: getxc}]"), 0o666); err != nil {
		t.Fatal(err)
	}
	tools, err := toolsOf(t, []config.ToolSource{{File: file, Except: []string{"*b"}}, {File: file, Prefix: "p_", Only: []string{"get.*"}}})
	if got := tool.Names(tools); !slices.Equal(got, []string{"get.a", "getxc", "p_get.a", "p_get.b"}) {
		t.Errorf("got %v, %v", got, err)
	}
	wantFault(t, failureOf(t, config.ToolSource{File: file}, config.ToolSource{File: file}), `duplicate tool name "get.a"`, "prefix")
	wantFault(t, failureOf(t, config.ToolSource{File: file, Except: []string{"get.aa"}}), "under except", `Did you mean "get.a"?`)
	wantFault(t, failureOf(t, config.ToolSource{File: file, Except: []string{"*"}}), "leave no tool")
	wantFault(t, failureOf(t, config.ToolSource{File: file, Only: []string{"get.a"}, Live: []string{"get.b"}}), "under live")
}

func TestRefreshingASnapshotTakesTheServersOwnList(t *testing.T) {
	from := quirky(t, "old")
	from.File, from.Prefix, from.Only = filepath.Join(t.TempDir(), "tools.json"), "p_", []string{"echo"}
	for out, want := range map[string][]string{from.File: served, "": {"p_echo"}} {
		if got, err := Current(t.Context(), []config.ToolSource{from}, out); !slices.Equal(tool.Names(got.Tools), want) {
			t.Errorf("to %q: got %v, %v", out, tool.Names(got.Tools), err)
		}
	}
	_, err := Current(t.Context(), []config.ToolSource{{File: from.File}}, from.File)
	wantFault(t, err, "is itself a source")
}

func open(t *testing.T, from config.ToolSource) *Live {
	t.Helper()
	live, err := Open(t.Context(), []config.ToolSource{from})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(live.Close)
	return live
}

func TestConcurrentCallsGetTheirOwnResults(t *testing.T) {
	from := quirky(t, "sdk")
	from.Prefix, from.Live = "p_", []string{"echo", "fail"}
	live := open(t, from)
	var calls sync.WaitGroup
	for i := range 50 {
		calls.Go(func() {
			arguments := fmt.Sprintf(`{"zone":"%d","area":"x"}`, i)
			if got, isError, err := live.Call(t.Context(), from.LiveTools()[i%2], arguments); got != arguments || isError != (i%2 == 1) || err != nil {
				t.Errorf("call %d: got %q, %v, %v", i, got, isError, err)
			}
		})
	}
	calls.Wait()
}

func TestOnlyListedToolsAreCalledAndNoCallIsRepeated(t *testing.T) {
	t.Parallel()
	from := quirky(t, "old")
	from.Live, from.MCP.TimeoutSeconds = []string{"echo"}, 2
	live := open(t, from)
	if _, _, err := live.Call(t.Context(), "wipe", "{}"); err == nil || live.Has("wipe") || !live.Has("echo") {
		t.Errorf("wipe is not listed, and got %v", err)
	}
	for arguments, want := range map[string]string{`{"zone":"invalid"}`: "no such zone", `{"zone":`: "The arguments are not a JSON object."} {
		if got, isError, err := live.Call(t.Context(), "echo", arguments); got != want || !isError || err != nil {
			t.Errorf("%s: got %q, %v, %v", arguments, got, isError, err)
		}
	}
	for zone, want := range map[string]string{"crash": "exit status 9", "hang": "no answer within"} {
		_, _, err := live.Call(t.Context(), "echo", `{"zone":"`+zone+`"}`)
		wantFault(t, err, "a call of echo", want)
		if _, isError, err := live.Call(t.Context(), "echo", "{}"); isError || err != nil {
			t.Errorf("the call after a %s got %v, %v", zone, isError, err)
		}
	}
	if calls, _ := os.ReadFile(filepath.Join(from.MCP.Dir, "calls")); string(calls) != strings.Repeat("echo\n", 5) {
		t.Errorf("the server was called with:\n%s", calls)
	}
	from.Live = []string{"ecco"}
	_, err := Open(t.Context(), []config.ToolSource{from})
	wantFault(t, err, `Did you mean "echo"?`)
}

func FuzzMessages(f *testing.F) {
	f.Add([]byte("event: message\r\ndata: {\"jsonrpc\":\"2.0\",\ndata: \"id\":1,\"result\":{}}\r\n\r\n"))
	f.Add([]byte(`log {"jsonrpc":"2.0","id":1,"result":{}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if message, raw := messageOn(body); message != nil && !strings.HasSuffix(string(body), string(raw)) {
			t.Errorf("%q is not the end of %q", raw, body)
		}
		if size := len(slices.Concat(messagesIn(body)...)); size > len(body)+1 {
			t.Errorf("%d bytes of messages came from %q", size, body)
		}
	})
}
