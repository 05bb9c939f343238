package mcpserve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/tool"
)

const (
	schema     = `{"type":"object","properties":{"z":{"description":"a < b & é"},"a":{"maximum":1.50,"default":12345678901234567890}}}`
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`
	newest     = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	newestCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"zebra",` + newest + `}}`
)

// echo numbers its calls, and tells when it is closed.
type echo struct {
	calls  int
	closed chan<- int
}

func (e *echo) Take(ctx context.Context, name, arguments string) Pending {
	e.calls++
	text := fmt.Sprint(e.calls, " ", name, " ", arguments)
	return func() (string, bool, error) {
		switch name {
		case "broken":
			return "", false, errors.New("a private matter")
		case "slow":
			<-ctx.Done()
		}
		return text, false, nil
	}
}

func (e *echo) Close() { e.closed <- e.calls }

func echoing() (*Server, <-chan int) {
	closed := make(chan int, 16)
	tools := []tool.Tool{{Name: "zebra", Schema: schema, ReadOnly: new(true), OutputSchema: "{}"}, {Name: "ant", Schema: schema}}
	return &Server{Name: "s", Tools: tools, Open: func(string) Connection { return &echo{closed: closed} }}, closed
}

type buffer struct{ bytes.Buffer }

func (*buffer) Close() error { return nil }

func overStdio(lines ...string) (string, error) {
	server, _ := echoing()
	var out buffer
	err := server.Stdio(context.Background(), io.NopCloser(strings.NewReader(strings.Join(lines, "\n")+"\n")), &out)
	return out.String(), err
}

func TestStdioAnswersAllThatWasSentInOrder(t *testing.T) {
	lines := []string{initialize, `{"jsonrpc":"2.0","id":"list","method":"tools/list"}`}
	for i := range 50 {
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"n%[1]d"}}`, i+1))
	}
	out, err := overStdio(append(lines, `{"jsonrpc":"2.0","id":51,"method":"tools/call","params":{"name":"broken"}}`)...)
	if want := `[{"inputSchema":` + schema + `,"name":"zebra"},{"inputSchema":` + schema + `,"name":"ant"}]`; err != nil || !strings.Contains(out, want) {
		t.Fatalf("got %s, %v", out, err)
	}
	for i := range 50 {
		if want := fmt.Sprintf(`"%d n%[1]d {}"`, i+1); !strings.Contains(out, want) {
			t.Errorf("no %s", want)
		}
	}
	if strings.Contains(out, "private matter") || !strings.Contains(out, `"id":51,"error"`) {
		t.Errorf("the failed call got %s", out)
	}
}

func TestStdioTakesTheNewestRevisionAndBoundsAMessage(t *testing.T) {
	if out, err := overStdio(newestCall); err != nil || !strings.Contains(out, `"resultType":"complete"`) || !strings.Contains(out, "1 zebra {}") {
		t.Errorf("got %s, %v", out, err)
	}
	if _, err := overStdio(initialize, `{"a":"`+strings.Repeat("x", MaxMessageBytes)+`"}`); err == nil {
		t.Error("a message over the limit was taken")
	}
}

func TestStdioGoesOnAfterACancelledCall(t *testing.T) {
	out, err := overStdio(initialize, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"slow"}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ant"}}`)
	if err != nil || !strings.Contains(out, " ant {}") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestStdioTakesACallWhileAnotherWaitsAndLosesNoneToARepeatedID(t *testing.T) {
	const ant = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ant"}}`
	out, err := overStdio(initialize, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"slow"}}`, ant, ant, ant,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	if err != nil || !strings.Contains(out, "4 ant {}") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestABooleanSchemaBecomesAnObject(t *testing.T) {
	got := withoutBooleans(`{"properties":{"z":true,"m":{"default":true},"a":false},"additionalProperties":false}`)
	if got != `{"properties":{"z":{},"m":{"default":true},"a":{"not":{}}},"additionalProperties":false}` {
		t.Errorf("got %s", got)
	}
}

func serveAt(t *testing.T, e *Endpoint, err error) (url string, closed <-chan int) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	server, closed := echoing()
	ended := make(chan error)
	go func() { ended <- server.HTTP(t.Context(), e) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return e.URL(), closed
}

func post(t *testing.T, url, body string, headers ...string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	for _, header := range append([]string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(content))
}

func TestGuards(t *testing.T) {
	const bearer = "Authorization: Bearer 0123456789abcdef"
	e, err := Listen("0", "0123456789abcdef", time.Minute)
	url, _ := serveAt(t, e, err)
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("a bare port gave %s", url)
	}
	for _, c := range []struct {
		want, body string
		headers    []string
	}{
		{"200", initialize, []string{bearer}},
		{"200", initialize, []string{bearer, "Host: localhost:1", "Origin: http://localhost:1"}},
		{"401", initialize, nil},
		{"401", initialize, []string{bearer + "0"}},
		{"401", initialize, []string{"Authorization: Basic 0123456789abcdef"}},
		{"403", initialize, []string{bearer, "Origin: http://page.test"}},
		{"403", initialize, []string{bearer, "Origin: null"}},
		{"403", initialize, []string{bearer, "Origin: http://127.0.0.1:1"}},
		{"403", initialize, []string{bearer, "Host: page.test", "Origin: http://page.test"}},
		{"403", initialize, []string{bearer, "Host: 127.0.0.1.page.test"}},
		{"413", strings.Repeat(" ", MaxMessageBytes+1), []string{bearer}},
		{"400", strings.Repeat("[", 100_000), []string{bearer}},
	} {
		if got := post(t, url, c.body, c.headers...); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: got %.200s, want %s", c.headers, got, c.want)
		}
	}
}

func TestListenRefusesBeforeItBinds(t *testing.T) {
	for address, want := range map[string]string{"0.0.0.0:0": "needs a token", "[::]:0": "needs a token", "localhost": "neither a port", "70000": "neither a port"} {
		if _, err := Listen(address, "", time.Minute); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

var newestHeaders = []string{"MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: zebra"}

func TestSessionsKeepTheirOwnStateAndEndWhenIdle(t *testing.T) {
	e, err := Listen("localhost:0", "", time.Second)
	url, closed := serveAt(t, e, err)
	for calls := 1; calls <= 2; calls++ {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "c"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url, DisableStandaloneSSE: true}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for range calls {
			if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ant"}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if a, b := <-closed, <-closed; a*b != 2 {
		t.Errorf("the sessions had %d and %d calls", a, b)
	}
	if got := post(t, url, newestCall, newestHeaders...); !strings.HasPrefix(got, "400") || !strings.Contains(got, `"supported":["2025-11-25"`) {
		t.Errorf("a call without a session got %s", got)
	}
}

func TestAPrivateEndpointNeedsItsPathAndNoSession(t *testing.T) {
	e, err := ListenPrivately()
	url, _ := serveAt(t, e, err)
	if got := post(t, url, newestCall, newestHeaders...); !strings.Contains(got, "1 zebra {}") {
		t.Errorf("got %s", got)
	}
	if got := post(t, "http://"+e.listener.Addr().String()+"/mcp", initialize); !strings.HasPrefix(got, "404") {
		t.Errorf("got %s", got)
	}
}
