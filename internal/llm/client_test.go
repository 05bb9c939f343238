package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/llm/wire"
	"toolcanary/internal/util/tree"
)

func testClient(t *testing.T, model config.Model, pages llmtest.Pages, script func(llmtest.Request) http.HandlerFunc) *Client {
	t.Helper()
	model.Name, model.Model, model.Retries, model.TimeoutSeconds = "m", "m", new(2), 30
	model.URL = strings.TrimSuffix(llmtest.StartAs(t, pages, script), "/v1") + model.URL
	client, err := NewClient(model)
	if err != nil {
		t.Fatal(err)
	}
	client.backoff = func(int) time.Duration { return 0 }
	t.Cleanup(client.Close)
	if _, err := client.Identify(t.Context()); err != nil {
		t.Fatal(err)
	}
	return client
}

func greeting(as config.ToolsAs) *Conversation {
	conversation := NewToolbox(testTools, config.Model{ToolsAs: as}).Begin()
	conversation.Say("user", "Hi")
	return conversation
}

func TestRequestsHoldTemperatureZeroAndNothingUnset(t *testing.T) {
	t.Setenv("TEST_KEY", "sk-0123456789")
	for _, path := range []string{"", "/v1", "/v1/", "/v1/chat/completions"} {
		requests := make(chan llmtest.Request, 1)
		client := testClient(t, config.Model{URL: path, APIKeyEnv: "TEST_KEY", Params: `{"temperature":0}`}, nil,
			func(r llmtest.Request) http.HandlerFunc { requests <- r; return llmtest.Say("Hello") })
		if _, err := client.Complete(t.Context(), greeting(config.ToolsNative)); err != nil {
			t.Fatal(err)
		}
		want := `{"model":"m","temperature":0,"tools":[` +
			`{"type":"function","function":{"name":"get_weather","description":"Weather <now>.","parameters":` + string(testTools[0].Schema) + `}},` +
			`{"type":"function","function":{"name":"list_files","description":"","parameters":{"type":"object","properties":{}}}}],` +
			`"messages":[{"role":"user","content":"Hi"}]}`
		if r := <-requests; string(r.Body) != want || r.Header.Get("Authorization") != "Bearer sk-0123456789" {
			t.Errorf("%q: sent %s", path, r.Body)
		}
	}
}

func TestToolsInThePrompt(t *testing.T) {
	box := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsInPrompt})
	body := string(bodyOf(greeting(config.ToolsInPrompt)))
	if strings.Contains(body, `"tools"`) || strings.Contains(body, "pattern") || !strings.Contains(body, `"tool":{"const":"list_files"}`) {
		t.Errorf("sent %s", body)
	}
	if system := box.SystemPrompt("Be brief."); !strings.HasPrefix(system, "Be brief.\n\n") || !strings.Contains(system, string(testTools[0].Schema)) {
		t.Errorf("system prompt: %s", system)
	}
}

func bodyOf(c *Conversation) []byte {
	return c.tools.protocol.EncodeRequest(wire.Request{Model: "m", Tools: c.tools.encoded, Messages: c.messages})
}

func historyOf(c *Conversation) string { return string(c.tools.protocol.EncodeMessages(c.messages)) }

func always(answer http.HandlerFunc) func(llmtest.Request) http.HandlerFunc {
	return func(llmtest.Request) http.HandlerFunc { return answer }
}

func TestRequestsSendPrivateOptionsOnlyToTheirServer(t *testing.T) {
	for _, test := range []struct {
		pages  llmtest.Pages
		params tree.Raw
		capped string // "" if the cap must not be sent
	}{
		{nil, `{"seed":1}`, ""},
		{nil, `{"max_completion_tokens":900}`, ""},
		{llmtest.LlamaCPP(1, 4096), `{"n_predict":900,"top_k":1}`, `"top_k":1,"max_tokens":3`},
		{llmtest.Ollama("m", 4096), `{"max_tokens":900}`, `"max_tokens":3`},
		{llmtest.VLLM("m", 4096), `{"min_tokens":9}`, `"max_tokens":3`},
		{llmtest.VLLM("m", 4096), `{"max_tokens":9000}`, ""},
	} {
		bodies := make(chan []byte, 1)
		client := testClient(t, config.Model{Params: test.params}, test.pages, func(r llmtest.Request) http.HandlerFunc { bodies <- r.Body; return llmtest.Say("Hello") })
		own := strings.Trim(string(test.params), "{}")
		for tokens, fields := range map[int]string{0: own, 3: cmp.Or(test.capped, own)} {
			conversation := greeting(config.ToolsNative)
			conversation.KeepShort(tokens)
			if _, err := client.Try(t.Context(), conversation); err != nil {
				t.Fatal(err)
			}
			if got, want := string(<-bodies), strings.Replace(string(bodyOf(conversation)), `"m"`, `"m",`+fields, 1); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestRequestsInParallelKeepTheirOwnBodies(t *testing.T) {
	client := testClient(t, config.Model{Concurrency: 8}, nil, func(r llmtest.Request) http.HandlerFunc { return llmtest.Say(r.Prompt()) })
	box := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative})
	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			for i := range 30 {
				prompt, conversation := strings.Repeat(fmt.Sprint(worker), 1+i*i*100), box.Begin()
				conversation.Say("user", prompt)
				if response, err := client.Try(t.Context(), conversation); err != nil || box.Read(response).Content != prompt {
					t.Errorf("worker %d got another's reply, or %v", worker, err)
				}
			}
		})
	}
	workers.Wait()
}

func TestBackoffGrowsWithJitter(t *testing.T) {
	for try, longest := range map[int]time.Duration{0: time.Second / 2, 3: 4 * time.Second, 100: 30 * time.Second} {
		seen := map[time.Duration]bool{}
		for range 50 {
			wait := Backoff(try)
			if seen[wait] = true; wait < longest/2 || wait > longest {
				t.Errorf("try %d waits %s", try, wait)
			}
		}
		if len(seen) == 1 {
			t.Errorf("try %d always waits the same", try)
		}
	}
}
