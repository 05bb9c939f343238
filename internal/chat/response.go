package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// Response is a server's reply before it is read. It is what the journal keeps.
type Response struct {
	Message          json.RawMessage `json:"message"`
	FinishReason     string          `json:"finish_reason,omitempty"`
	ServedModel      string          `json:"served_model,omitempty"`
	PromptTokens     *int64          `json:"prompt_tokens,omitempty"`
	CompletionTokens *int64          `json:"completion_tokens,omitempty"`
	CachedTokens     *int64          `json:"cached_tokens,omitempty"`
	LatencyMillis    *float64        `json:"latency_ms,omitempty"`
}

// count is a token count that stays unknown when a server sends anything but a number.
type count struct{ value *int64 }

func (c *count) UnmarshalJSON(data []byte) error {
	var number *float64
	if json.Unmarshal(data, &number) == nil && number != nil {
		c.value = new(int64(*number))
	}
	return nil
}

// parseResponse reports false for a body that is not a completion, which servers also send with status 200.
func parseResponse(body []byte) (Response, bool) {
	var envelope struct {
		Model   string `json:"model"`
		Choices []struct {
			Message      json.RawMessage `json:"message"`
			FinishReason string          `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Prompt     count `json:"prompt_tokens"`
			Completion count `json:"completion_tokens"`
			Details    struct {
				Cached count `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
		Timings struct {
			Cached count `json:"cache_n"` // llama.cpp
		} `json:"timings"`
	}
	if json.Unmarshal(body, &envelope) != nil || len(envelope.Choices) == 0 {
		return Response{}, false
	}
	choice := envelope.Choices[0]
	if !bytes.HasPrefix(choice.Message, []byte("{")) || choice.FinishReason == "error" || choice.FinishReason == "abort" {
		return Response{}, false
	}
	return Response{
		Message: choice.Message, FinishReason: choice.FinishReason, ServedModel: envelope.Model,
		PromptTokens: envelope.Usage.Prompt.value, CompletionTokens: envelope.Usage.Completion.value,
		CachedTokens: cmp.Or(envelope.Usage.Details.Cached.value, envelope.Timings.Cached.value),
	}, true
}
