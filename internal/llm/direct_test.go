package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
)

func TestBothTransportsSendTheSameRequest(t *testing.T) {
	t.Setenv("TEST_KEY", "sk-0123456789")
	seen := make(chan string, 1)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Header.Del("Accept-Encoding")
		seen <- fmt.Sprint(r.RequestURI, r.Header, string(body))
		w.WriteHeader(http.StatusEarlyHints)
		llmtest.Say("Hello")(w, r)
	})
	var requests []string
	for _, server := range []*httptest.Server{httptest.NewServer(handler), httptest.NewTLSServer(handler)} {
		defer server.Close()
		client, err := NewClient(config.Model{Model: "m", URL: server.URL + "/a b/v1?version=2", APIKeyEnv: "TEST_KEY", TimeoutSeconds: 30, Concurrency: 1})
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		client.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
		if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); err != nil || client.direct.usable() != (server.TLS == nil) {
			t.Fatalf("%s: direct is %v: %v", server.URL, client.direct.usable(), err)
		}
		requests = append(requests, <-seen)
	}
	if requests[0] != requests[1] {
		t.Errorf("direct sent %s\nnet/http    %s", requests[0], requests[1])
	}
}

func TestAServerThatClosesWithoutNoticeGetsTheFullTransport(t *testing.T) {
	const body = `{"choices":[{"message":{"content":"Hello"}}]}`
	var once sync.Once
	client := testClient(t, config.Model{Concurrency: 1}, nil, func(llmtest.Request) http.HandlerFunc {
		answer := llmtest.Status(http.StatusOK, body)
		once.Do(func() {
			answer = func(w http.ResponseWriter, _ *http.Request) {
				conn, _, _ := http.NewResponseController(w).Hijack()
				fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
				_ = conn.Close()
			}
		})
		return answer
	})
	for range 3 {
		if response, err := client.Complete(t.Context(), greeting(config.ToolsNative)); err != nil || !strings.Contains(string(response.Message), "Hello") {
			t.Fatal(err)
		}
	}
	if client.direct.usable() {
		t.Error("the next request would meet a closed connection again")
	}
}
