package chatcompletions

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/textcall"
)

// count is a token count that stays unknown when a server sends anything but a plausible number.
type count struct{ value *int64 }

func (c *count) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil && number >= 0 && number <= math.MaxInt32 {
		c.value = new(int64(number))
	}
	return nil
}

// DecodeResponse takes the first choice.
func (Protocol) DecodeResponse(body []byte) (wire.Envelope, bool) {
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
		return wire.Envelope{}, false
	}
	choice := envelope.Choices[0]
	native, _ := textcall.Unquote(choice.NativeReason)
	response := wire.Response{Message: choice.Message, FinishReason: withNativeReason(choice.FinishReason, native), ServedModel: envelope.Model}
	switch ending, hasMessage := finishEnding(response.FinishReason), bytes.HasPrefix(choice.Message, []byte("{")); {
	case ending == event.EndedInfra || ending == "" && !hasMessage:
		return wire.Envelope{}, false
	case !hasMessage: // Gemini sends none when it has filtered the reply, or spent all its tokens on thinking
		response.Message = json.RawMessage("{}")
	}
	usage := envelope.Usage
	// No prompt is empty, so zeros are what a server writes when it has not counted.
	zeroed := usage.Prompt.value != nil && *usage.Prompt.value == 0
	if !zeroed {
		response.PromptTokens = usage.Prompt.value
		response.CompletionTokens = event.OutputTokens(usage.Prompt.value, usage.Completion.value, usage.Total.value)
		response.CachedTokens = cmp.Or(usage.Details.Cached.value, envelope.Timings.Cached.value, usage.CacheHits.value)
	}
	return wire.Envelope{Response: response, ZeroCounts: zeroed, ByOllama: string(envelope.Fingerprint) == `"fp_ollama"`}, true
}
