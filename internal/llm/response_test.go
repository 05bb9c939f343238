package llm

import (
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/tree"
)

func responseTo(t *testing.T, body string) Response {
	t.Helper()
	response, err := testClient(t, config.Model{}, nil, always(llmtest.Status(200, body))).Try(t.Context(), greeting(config.ToolsNative))
	if err != nil {
		t.Fatal(err)
	}
	return response
}

const helloChoice = `"choices":[{"finish_reason":"length","index":0,"message":{"role":"assistant","content":"Hello"}}]`

func TestRepliesWithNoUsageAreNullNeverZero(t *testing.T) {
	for fields, want := range map[string]string{
		`"id":"x"`:     `[null,null,null]`,
		`"usage":null`: `[null,null,null]`,
		`"usage":{"prompt_tokens":0,"completion_tokens":0}`:                                `[null,null,null]`,
		`"usage":{"prompt_tokens":"many","completion_tokens":-1}`:                          `[null,null,null]`,
		`"usage":{"prompt_tokens":9.0,"completion_tokens":0,"prompt_tokens_details":null}`: `[9,0,null]`,
		`"usage":{"prompt_tokens":9,"completion_tokens":1,"prompt_cache_hit_tokens":4}`:    `[9,1,4]`,
		`"usage":{"prompt_tokens":9,"completion_tokens":1},"timings":{"cache_n":8}`:        `[9,1,8]`,
		// Seen from Ollama 0.24.0 and llama-server b9222.
		`"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":193,"completion_tokens":23,"total_tokens":216}`:         `[193,23,null]`,
		`"usage":{"completion_tokens":1,"prompt_tokens":31,"total_tokens":32,"prompt_tokens_details":{"cached_tokens":0}}`: `[31,1,0]`,
	} {
		r := responseTo(t, "{"+helloChoice+","+fields+"}")
		if got := tree.Compact([]*int64{r.PromptTokens, r.CompletionTokens, r.CachedTokens}); got != want {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}

func TestRepliesThatNameAnotherModel(t *testing.T) {
	if got := responseTo(t, `{"model":"fallback",`+helloChoice+"}").ServedModel; got != "fallback" {
		t.Errorf("served model %q", got)
	}
}

func TestRepliesSeenFromRealServers(t *testing.T) {
	for server, body := range map[string]string{
		"Ollama 0.24.0": `{"id":"chatcmpl-293","object":"chat.completion","created":1798190028,"model":"smol-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,` +
			`"message":{"role":"assistant","content":"","tool_calls":[{"id":"call_ud11h9ul","index":0,"type":"function","function":{"name":"list_files","arguments":"{}"}}]},` +
			`"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":205,"completion_tokens":24,"total_tokens":229}}`,
		"llama-server b9222": `{"choices":[{"finish_reason":"tool_calls","index":0,"message":{"role":"assistant","content":"","tool_calls":[{"type":"function",` +
			`"function":{"name":"list_files","arguments":"{}"},"id":"JS5q4VdGpz5Q4F0peSEDj7rcQKFjtaDK"}]}}],"created":1798190030,"model":"smollm2-135m",` +
			`"system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":26,"prompt_tokens":193,"total_tokens":219,` +
			`"prompt_tokens_details":{"cached_tokens":98}},"id":"chatcmpl-etJyBafh8QVqSQslawZc1dibVNTpgf1G","timings":{"cache_n":98,"prompt_n":95,"prompt_ms":725.024}}`,
	} {
		reply := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative}).Read(responseTo(t, body))
		if len(reply.Calls) != 1 || reply.Calls[0].Name != "list_files" || reply.Calls[0].Salvaged || reply.PromptTokens == nil {
			t.Errorf("%s: %+v", server, reply)
		}
		if history := historyOf(answered(string(reply.Message))); !strings.Contains(history, string(reply.Message)) {
			t.Errorf("%s: the message went back as %s", server, history)
		}
	}
}
