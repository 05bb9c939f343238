package chat

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"toolcanary/internal/chattest"
	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
)

func testClient(t *testing.T, model config.Model, script func(chattest.Request) http.HandlerFunc) *Client {
	t.Helper()
	model.Name, model.Model, model.Retries, model.TimeoutSeconds = "m", "m", new(2), 30
	model.URL = strings.TrimSuffix(chattest.Start(t, script), "/v1") + model.URL
	client, err := NewClient(model)
	if err != nil {
		t.Fatal(err)
	}
	client.backoff = func(int) time.Duration { return 0 }
	t.Cleanup(client.Close)
	return client
}

func greeting(as config.ToolsAs) *Conversation {
	conversation := NewToolbox(testTools, as).Begin()
	conversation.Say("user", "Hi")
	return conversation
}

func TestFailures(t *testing.T) {
	says := func(status int, message string) http.HandlerFunc {
		return chattest.Status(status, fmt.Sprintf(`{"error":{"message":%q}}`, message))
	}
	for name, test := range map[string]struct {
		answer   http.HandlerFunc
		requests int32
		ending   event.Ending // or else the run stops with status
		status   int
		mentions string
	}{
		"200 with an error":   {answer: says(200, "upstream failed"), requests: 3, ending: event.EndedInfra, mentions: "upstream failed"},
		"200 with no choices": {answer: chattest.Status(200, `{"choices":[]}`), requests: 3, ending: event.EndedInfra},
		"HTML from a proxy":   {answer: chattest.Status(200, "<html>Bad gateway</html>"), requests: 3, ending: event.EndedInfra},
		"dropped connection":  {answer: chattest.Drop, requests: 3, ending: event.EndedInfra},
		"502":                 {answer: says(502, ""), requests: 3, ending: event.EndedInfra},
		"503":                 {answer: says(503, "Loading model"), requests: 3, ending: event.EndedInfra},
		"529":                 {answer: says(529, "Overloaded"), requests: 3, ending: event.EndedInfra},
		"429":                 {answer: says(429, "too many tokens a minute"), requests: 3, ending: event.EndedInfra},
		"spent quota":         {answer: chattest.Status(429, `{"error":{"code":"insufficient_quota"}}`), requests: 1, status: 3, mentions: "quota is spent"},
		"401":                 {answer: says(401, "bad key"), requests: 1, status: 2, mentions: "api_key_env"},
		"403":                 {answer: says(403, "no"), requests: 1, status: 2, mentions: "api_key_env"},
		"unknown model":       {answer: says(404, "The model `m` does not exist."), requests: 1, status: 2, mentions: "/v1/models"},
		"wrong path":          {answer: http.NotFound, requests: 1, status: 2, mentions: "/v1"},
		"redirect":            {answer: http.RedirectHandler("/elsewhere", 301).ServeHTTP, requests: 1, status: 2, mentions: "/elsewhere"},
		"tools are off":       {answer: says(400, `"auto" tool choice requires --enable-auto-tool-choice`), requests: 1, status: 2, mentions: "--tools-as prompt"},
		"refused parameter":   {answer: says(400, "Unsupported parameter: 'max_tokens'"), requests: 1, status: 2, mentions: "params"},
		"unparsed call":       {answer: says(500, "Failed to parse input at pos 22: x"), requests: 1, ending: event.EndedFormatFailure},
		"overflow as 400": {answer: chattest.Status(400, `{"error":{"message":"too big","type":"exceed_context_size_error","n_prompt_tokens":9031}}`),
			requests: 1, ending: event.EndedContext, mentions: "9031 tokens needed"},
		"overflow as 413": {answer: says(413, ""), requests: 1, ending: event.EndedContext},
		"overflow as 500": {answer: says(500, "prompt is too long: 9 tokens > 8"), requests: 1, ending: event.EndedContext},
		"other refusal":   {answer: says(400, "content filter"), requests: 1, ending: event.EndedRefused},
		"huge reply":      {answer: chattest.Say(strings.Repeat("a", maxReplyBytes)), requests: 1, ending: event.EndedCutOff},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			client := testClient(t, config.Model{}, func(chattest.Request) http.HandlerFunc { requests.Add(1); return test.answer })
			_, err := client.Complete(t.Context(), greeting(config.ToolsNative))
			if err == nil {
				t.Fatal("no error")
			}
			ending, status := event.Ending(""), 0
			if failure, ok := errors.AsType[*Failure](err); ok {
				ending = failure.Ending
			} else {
				status = fault.ExitStatus(err)
			}
			if ending != test.ending || status != test.status || requests.Load() != test.requests || !strings.Contains(err.Error(), test.mentions) {
				t.Errorf("ending %q, status %d, %d requests: %v", ending, status, requests.Load(), err)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, "1e99": maxRetryAfter, "soon": 0, "": 0,
		time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): maxRetryAfter} {
		if got := retryAfter(http.Header{"Retry-After": {value}}); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}

func TestRequestHoldsWhatTheUserSetAndNoMore(t *testing.T) {
	t.Setenv("TEST_KEY", "sk-0123456789")
	for _, path := range []string{"", "/v1", "/v1/", "/v1/chat/completions"} {
		requests := make(chan chattest.Request, 1)
		client := testClient(t, config.Model{URL: path, APIKeyEnv: "TEST_KEY", Params: `{"temperature":0}`},
			func(r chattest.Request) http.HandlerFunc { requests <- r; return chattest.Say("Hello") })
		response, err := client.Complete(t.Context(), greeting(config.ToolsNative))
		if err != nil {
			t.Fatal(err)
		}
		want := `{"model":"m","temperature":0,"tools":[` +
			`{"type":"function","function":{"name":"get_weather","description":"Weather <now>.","parameters":` + string(testTools[0].Schema) + `}},` +
			`{"type":"function","function":{"name":"list_files","description":"","parameters":{"type":"object","properties":{}}}}],` +
			`"messages":[{"role":"user","content":"Hi"}]}`
		if r := <-requests; string(r.Body) != want || r.Header.Get("Authorization") != "Bearer sk-0123456789" {
			t.Errorf("%q: sent %s", path, r.Body)
		}
		if response.PromptTokens != nil || response.CachedTokens != nil {
			t.Error("counts that the server left out must stay unknown")
		}
	}
}

func TestToolsInThePrompt(t *testing.T) {
	box := NewToolbox(testTools, config.ToolsInPrompt)
	body := string(greeting(config.ToolsInPrompt).body(`{"model":"m"`))
	if strings.Contains(body, `"tools"`) || strings.Contains(body, "pattern") || !strings.Contains(body, `"tool":{"const":"list_files"}`) {
		t.Errorf("sent %s", body)
	}
	if system := box.SystemPrompt("Be brief."); !strings.HasPrefix(system, "Be brief.\n\n") || !strings.Contains(system, string(testTools[0].Schema)) {
		t.Errorf("system prompt: %s", system)
	}
}

func TestHistoryIsMendedAndKeepsUnknownFields(t *testing.T) {
	for message, want := range map[string]string{
		`{"content":null,"signature":"s","tool_calls":[{"id":"x","extra":1,"function":{"name":"functions.list_files","arguments":"{"}},` +
			`{"id":"x","function":{"name":"get_weather","arguments":{"city":"Oslo"}}}]}`: `{"content":null,"signature":"s","tool_calls":[` +
			`{"id":"x","extra":1,"function":{"name":"list_files","arguments":"{}"},"type":"function"},` +
			`{"id":"call00002","function":{"name":"get_weather","arguments":"{\"city\":\"Oslo\"}"},"type":"function"}],"role":"assistant"},` +
			`{"role":"tool","tool_call_id":"x","content":"a"},{"role":"tool","tool_call_id":"call00002","content":"b"}`,
		said(`<tool_call>{"name":"list_files"}`): `{"role":"assistant","content":"","tool_calls":[` +
			`{"id":"call00001","type":"function","function":{"name":"list_files","arguments":"{}"}}]},{"role":"tool","tool_call_id":"call00001","content":"a"}`,
	} {
		box := NewToolbox(testTools, config.ToolsNative)
		conversation, reply := box.Begin(), box.Read(Response{Message: []byte(message)})
		conversation.Answer(reply, []string{"a", "b"}[:len(reply.Calls)])
		if got := string(conversation.messages); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
