package chat

import (
	"testing"

	"toolcanary/internal/chattest"
	"toolcanary/internal/config"
	"toolcanary/internal/doc"
)

func responseTo(t *testing.T, body string) Response {
	t.Helper()
	response, err := testClient(t, config.Model{}, nil, always(chattest.Status(200, body))).Try(t.Context(), greeting(config.ToolsNative))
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
		if got := doc.Compact([]*int64{r.PromptTokens, r.CompletionTokens, r.CachedTokens}); got != want {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}

func TestRepliesThatNameAnotherModel(t *testing.T) {
	if got := responseTo(t, `{"model":"fallback",`+helloChoice+"}").ServedModel; got != "fallback" {
		t.Errorf("served model %q", got)
	}
}
