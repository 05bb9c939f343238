package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"strconv"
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

// finishRepetition is vLLM's reason for stopping a model that repeats itself.
const finishRepetition = "repetition"

// finishFiltered is the reason for a reply that the server withheld, in whole or in part.
const finishFiltered = "content_filter"

// cutOff says that the server, and not the model, ended the reply.
func (r Response) cutOff() bool {
	return r.FinishReason == "length" || r.FinishReason == "model_length" || r.FinishReason == finishRepetition
}

// count is a token count that stays unknown when a server sends anything but a plausible number.
type count struct{ value *int64 }

func (c *count) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil && number >= 0 && number <= math.MaxInt32 {
		c.value = new(int64(number))
	}
	return nil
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
		} `json:"choices"`
		Usage struct {
			Prompt     count `json:"prompt_tokens"`
			Completion count `json:"completion_tokens"`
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
	if !bytes.HasPrefix(choice.Message, []byte("{")) || choice.FinishReason == "error" || choice.FinishReason == "abort" {
		return completion{}, false
	}
	response := Response{Message: choice.Message, FinishReason: choice.FinishReason, ServedModel: envelope.Model}
	usage := envelope.Usage
	// No prompt is empty, so zeros are what a server writes when it has not counted.
	zeroed := usage.Prompt.value != nil && *usage.Prompt.value == 0
	if !zeroed {
		response.PromptTokens, response.CompletionTokens = usage.Prompt.value, usage.Completion.value
		response.CachedTokens = cmp.Or(usage.Details.Cached.value, envelope.Timings.Cached.value, usage.CacheHits.value)
	}
	return completion{Response: response, zeroed: zeroed, byOllama: string(envelope.Fingerprint) == `"fp_ollama"`}, true
}
