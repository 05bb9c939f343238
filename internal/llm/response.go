package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/textcall"
)

// Response is a server's reply before it is read. It is what the journal keeps.
type Response struct {
	Message          json.RawMessage `json:"message"`
	FinishReason     string          `json:"finish_reason,omitempty"`
	ServedModel      string          `json:"served_model,omitempty"`
	Server           string          `json:"server,omitempty"` // its Release
	PromptTokens     *int64          `json:"prompt_tokens,omitempty"`
	CompletionTokens *int64          `json:"completion_tokens,omitempty"`
	CachedTokens     *int64          `json:"cached_tokens,omitempty"`
	LatencyMillis    *float64        `json:"latency_ms,omitempty"`
}

// count is a token count that stays unknown when a server sends anything but a plausible number.
type count struct{ value *int64 }

func (c *count) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil && number >= 0 && number <= math.MaxInt32 {
		c.value = new(int64(number))
	}
	return nil
}

// outputTokens includes thinking, which Gemini and xAI bill as output but count only in the total.
func outputTokens(prompt, completion, total *int64) *int64 {
	if prompt != nil && total != nil && *total-*prompt > *cmp.Or(completion, new(int64)) {
		return new(*total - *prompt)
	}
	return completion
}

// completion is a Response, and what else its envelope shows.
type completion struct {
	Response
	byOllama bool // which shows even through a gateway
	zeroed   bool // the server wrote zeros for the counts
}

// parseCompletion reports false for a body that is not a completion, which servers also send with status 200.
func parseCompletion(body []byte) (completion, bool) {
	var envelope struct {
		Model       string          `json:"model"`
		Fingerprint json.RawMessage `json:"system_fingerprint"`
		Choices     []struct {
			Message      json.RawMessage `json:"message"`
			FinishReason string          `json:"finish_reason"`
			NativeReason json.RawMessage `json:"native_finish_reason"` // OpenRouter
		} `json:"choices"`
		Usage struct {
			Prompt     count `json:"prompt_tokens"`
			Completion count `json:"completion_tokens"`
			Total      count `json:"total_tokens"`
			CacheHits  count `json:"prompt_cache_hit_tokens"` // DeepSeek
			Details    struct {
				Cached count `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
		Timings struct {
			Cached count `json:"cache_n"` // llama.cpp
		} `json:"timings"`
	}
	if json.Unmarshal(body, &envelope) != nil || len(envelope.Choices) == 0 {
		return completion{}, false
	}
	choice := envelope.Choices[0]
	native, _ := textcall.Unquote(choice.NativeReason)
	response := Response{Message: choice.Message, FinishReason: withNativeReason(choice.FinishReason, native), ServedModel: envelope.Model}
	switch ending, hasMessage := finishEnding(response.FinishReason), bytes.HasPrefix(choice.Message, []byte("{")); {
	case ending == event.EndedInfra || ending == "" && !hasMessage:
		return completion{}, false
	case !hasMessage: // Gemini sends none when it has filtered the reply, or spent all its tokens on thinking
		response.Message = json.RawMessage("{}")
	}
	usage := envelope.Usage
	// No prompt is empty, so zeros are what a server writes when it has not counted.
	zeroed := usage.Prompt.value != nil && *usage.Prompt.value == 0
	if !zeroed {
		response.PromptTokens, response.CompletionTokens = usage.Prompt.value, outputTokens(usage.Prompt.value, usage.Completion.value, usage.Total.value)
		response.CachedTokens = cmp.Or(usage.Details.Cached.value, envelope.Timings.Cached.value, usage.CacheHits.value)
	}
	return completion{Response: response, zeroed: zeroed, byOllama: string(envelope.Fingerprint) == `"fp_ollama"`}, true
}
