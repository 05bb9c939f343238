package llm

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/fault"
)

func TestIdentify(t *testing.T) {
	for name, test := range map[string]struct {
		pages llmtest.Pages
		want  Server
	}{
		"only POST":         {nil, Server{}},
		"llama.cpp":         {llmtest.LlamaCPP(2, 512), Server{Kind: LlamaCPP, Version: "b1-3c585b3", Slots: 2, Context: 512}},
		"Ollama":            {llmtest.Ollama("m", 256), Server{Kind: Ollama, Version: "0.24.0", Context: 256}},
		"Ollama, not ready": {llmtest.Ollama("other", 256), Server{Kind: Ollama, Version: "0.24.0"}},
		"vLLM":              {llmtest.VLLM("m", 8192), Server{Kind: VLLM, Version: "0.35.0", Context: 8192}},
		"a gateway":         {llmtest.Pages{"/v1/models": `{"data":[{"id":"other","owned_by":"vllm"},{"id":"m","owned_by":"openai"}]}`}, Server{}},
		"pages of HTML":     {llmtest.Pages{"/v1/models": "<html>", "/api/version": "<html>"}, Server{}},
	} {
		if got, err := testClient(t, config.Model{}, test.pages, nil).Identify(t.Context()); got != test.want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func clientOf(t *testing.T, url string) *Client {
	t.Helper()
	client, err := NewClient(config.Model{Model: "m", URL: url, Retries: new(2), TimeoutSeconds: 30})
	if err != nil {
		t.Fatal(err)
	}
	client.backoff = func(int) time.Duration { return 0 }
	t.Cleanup(client.Close)
	return client
}

func TestIdentifyWaitsForLlamaCPPToLoadAndThenRemembers(t *testing.T) {
	var looks atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if looks.Add(1) <= 2 {
			llmtest.Says(503, "Loading model")(w, r)
		} else {
			llmtest.Status(200, llmtest.LlamaCPP(1, 9)[r.URL.Path])(w, r)
		}
	}))
	defer server.Close()
	client := clientOf(t, server.URL)
	for range 2 {
		if got, err := client.Identify(t.Context()); got.Kind != LlamaCPP || err != nil || looks.Load() != 4 {
			t.Errorf("got %+v, %v after %d requests", got, err, looks.Load())
		}
	}
}

func TestFailuresWithNothingListening(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(llmtest.Drop))
	running := clientOf(t, server.URL)
	if _, err := running.Identify(t.Context()); err != nil {
		t.Errorf("a server that drops a GET may still take a POST: %v", err)
	}
	_, notTLS := clientOf(t, strings.Replace(server.URL, "http", "https", 1)).Identify(t.Context())
	server.Close()
	_, closed := clientOf(t, server.URL).Identify(t.Context())
	for _, err := range []error{notTLS, closed} {
		if fault.ExitStatus(err) != 2 || !strings.Contains(err.Error(), "nothing answers") {
			t.Errorf("got %v", err)
		}
	}
	_, err := running.Try(t.Context(), greeting(config.ToolsNative))
	if failure, ok := errors.AsType[*Failure](err); !ok || !failure.Unreachable {
		t.Errorf("got %#v", err)
	}
}
