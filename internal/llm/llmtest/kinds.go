package llmtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// Pages are the bodies that a server gives to GET, by path.
type Pages map[string]string

// LlamaCPP is what llama-server says of itself.
func LlamaCPP(slots, context int) Pages {
	return Pages{
		"/v1/models": `{"object":"list","data":[{"id":"model.gguf","object":"model","owned_by":"llamacpp"}]}`,
		"/props":     fmt.Sprintf(`{"default_generation_settings":{"n_ctx":%d},"total_slots":%d,"build_info":"b1-3c585b3"}`, context, slots),
	}
}

// Ollama is what Ollama says of itself, with the model loaded.
func Ollama(model string, context int) Pages {
	return Pages{
		"/v1/models":   fmt.Sprintf(`{"object":"list","data":[{"id":"%s:latest","object":"model","owned_by":"library"}]}`, model),
		"/api/version": `{"version":"0.24.0"}`,
		"/api/ps":      fmt.Sprintf(`{"models":[{"name":"%s:latest","context_length":%d}]}`, model, context),
	}
}

// VLLM is what vLLM says of itself.
func VLLM(model string, context int) Pages {
	return Pages{
		"/v1/models": fmt.Sprintf(`{"object":"list","data":[{"id":%q,"object":"model","owned_by":"vllm","max_model_len":%d}]}`, model, context),
		"/version":   `{"version":"0.35.0"}`,
	}
}

// StartAs is Start for a server that also has pages.
func StartAs(t testing.TB, pages Pages, script func(Request) http.HandlerFunc) string {
	t.Helper()
	chat := Handler(script)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, found := pages[r.URL.Path]; found && r.Method == http.MethodGet {
			fmt.Fprint(w, page)
		} else {
			chat.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// Counted adds token counts to a completion.
func Counted(answer http.HandlerFunc, prompt, completion int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		recorder := httptest.NewRecorder()
		answer(recorder, r)
		fmt.Fprintf(w, `%s,"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, strings.TrimSuffix(recorder.Body.String(), "}"), prompt, completion)
	}
}

// Tokens is the size of the prompt, at four bytes to a token.
func (r Request) Tokens() int {
	const bytesPerToken, perMessage = 4, 4
	tokens := 0
	for _, tool := range r.Tools {
		tokens += (len(tool.Function.Name) + len(tool.Function.Description) + len(tool.Function.Parameters)) / bytesPerToken
	}
	for _, message := range r.Messages {
		tokens += perMessage + len(message.Content)/bytesPerToken
		for _, call := range message.ToolCalls {
			tokens += (len(call.Function.Name) + len(call.Function.Arguments)) / bytesPerToken
		}
	}
	return tokens
}

// Fitted is the size of the prompt after Ollama has fitted it to a window: the oldest
// messages go first, and if that is not enough the rest is cut to cutTo tokens.
func (r Request) Fitted(window, cutTo int) (tokens int, whole bool) {
	all := r.Messages
	var system []Message
	for i, message := range all {
		r.Messages = slices.Concat(system, all[i:])
		if r.Tokens() <= window {
			return r.Tokens(), len(r.Messages) == len(all)
		}
		if message.Role == "system" {
			system = append(system, message)
		}
	}
	return cutTo, false
}
