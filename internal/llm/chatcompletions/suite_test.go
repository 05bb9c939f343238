package chatcompletions_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"toolcanary/internal/llm/chatcompletions"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/llm/wire"
	"toolcanary/internal/llm/wire/wiretest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func TestProtocol(t *testing.T) { wiretest.Run(t, chatcompletions.Protocol{}, server{}) }

// server keeps a signature where Gemini does, in a field of the message that OpenAI does not have.
type server struct{}

type message struct {
	llmtest.Message
	Reasoning string `json:"reasoning_content,omitempty"`
	Signature string `json:"extra_content,omitempty"`
}

func (server) Hear(header http.Header, body []byte) (wiretest.Heard, error) {
	var request struct {
		llmtest.Request
		Messages    []message `json:"messages"`
		Temperature *float64  `json:"temperature"`
		MaxTokens   int       `json:"max_tokens"`
		Format      struct {
			JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	err := json.Unmarshal(body, &request)
	heard := wiretest.Heard{
		Model: request.Model, Key: strings.TrimPrefix(header.Get("Authorization"), "Bearer "),
		Temperature: request.Temperature, MaxTokens: request.MaxTokens, ReplySchema: tree.Raw(request.Format.JSONSchema.Schema),
	}
	for _, offered := range request.Tools {
		f := offered.Function
		heard.Tools = append(heard.Tools, tool.Tool{Name: f.Name, Description: f.Description, Schema: tree.Raw(f.Parameters)})
	}
	for _, m := range request.Messages {
		neutral := wire.Message{Role: m.Role, Text: m.Content, CallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			neutral.Calls = append(neutral.Calls, wire.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		if heard.Messages = append(heard.Messages, neutral); m.Signature != "" {
			heard.Signatures = append(heard.Signatures, m.Signature)
		}
	}
	return heard, err
}

func (server) Reply(turn wiretest.Turn) string {
	m := message{Message: llmtest.Message{Role: "assistant", Content: turn.Text}, Reasoning: turn.Reasoning, Signature: turn.Signature}
	for _, call := range turn.Calls {
		m.ToolCalls = append(m.ToolCalls, llmtest.ToolCall{ID: call.ID, Type: "function", Function: llmtest.Call{Name: call.Name, Arguments: call.Arguments}})
	}
	reason := map[event.Ending]string{"": "stop", event.EndedCutOff: "length", event.EndedRefused: "content_filter"}[turn.Stop]
	usage := "null"
	if turn.Prompt > 0 {
		usage = fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}`, turn.Prompt, turn.Completion, turn.Cached)
	}
	return fmt.Sprintf(`{"model":"served","choices":[{"message":%s,"finish_reason":%q}],"usage":%s}`, tree.Compact(m), reason, usage)
}

func (server) Error(message string) string {
	return `{"error":{"message":` + tree.Compact(message) + `}}`
}
