package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
)

func TestTheAddressKeepsItsPathAndQueryOnHTTPAndHTTPS(t *testing.T) {
	seen := make(chan string, 1)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- r.RequestURI + " " + string(body)
		w.WriteHeader(http.StatusEarlyHints)
		llmtest.Say("Hello")(w, r)
	})
	for _, server := range []*httptest.Server{httptest.NewServer(handler), httptest.NewTLSServer(handler)} {
		defer server.Close()
		client, conversation := clientOf(t, server.URL+"/a b/v1?version=2"), greeting(config.ToolsNative)
		client.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
		if _, err := client.Try(t.Context(), conversation); err != nil {
			t.Fatalf("%s: %v", server.URL, err)
		}
		if got, want := <-seen, "/a%20b/v1/chat/completions?version=2 "+string(bodyOf(conversation)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAServerThatClosesWithoutNoticeLosesNoReply(t *testing.T) {
	const body = `{"choices":[{"message":{"content":"Hello"}}]}`
	client := testClient(t, config.Model{Concurrency: 1}, nil, always(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
		_ = conn.Close()
	}))
	for range 3 {
		if response, err := client.Complete(t.Context(), greeting(config.ToolsNative)); err != nil || !strings.Contains(string(response.Message), "Hello") {
			t.Fatal(err)
		}
	}
}
