package chat

import (
	"cmp"
	"errors"
	"strings"

	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/ingest/internal/traces/trace"
)

// Anthropic reads the Messages API.
var Anthropic = dialect{name: "anthropic", claims: claimsAnthropic, history: anthropicHistory, response: anthropicResponse}.format()

func claimsAnthropic(e envelope) bool {
	if e.response.Get("choices").Exists() || e.stream.At(0).Get("choices").Exists() {
		return false
	}
	if e.response.Get("type").Str() == "message" || e.stream.At(0).Get("type").Str() == "message_start" || hasBlocks(e.response) {
		return true
	}
	marked := e.request.Get("system").Exists() || e.request.Get("tools").At(0).Get("input_schema").Exists()
	for _, m := range e.messages().Elements() {
		if m.First("tool_calls", "function_call", "tool_call_id").Exists() {
			return false
		}
		marked = marked || hasBlocks(m)
	}
	return marked && e.messages().At(0).Get("role").Exists()
}

func hasBlocks(m jsonval.Value) bool {
	return m.Get("content").Any(func(block jsonval.Value) bool {
		kind := block.Get("type").Str()
		return isToolUse(kind) || isToolResult(kind) || kind == "thinking" || kind == "redacted_thinking"
	})
}

// isToolUse and isToolResult cover the client's tools, the server's and those of MCP.
func isToolUse(kind string) bool    { return strings.HasSuffix(kind, "tool_use") }
func isToolResult(kind string) bool { return strings.HasSuffix(kind, "tool_result") }

func anthropicHistory(e envelope) ([]trace.Message, error) {
	return collect(e.messages(), anthropicMessage)
}

func anthropicMessage(t *collector, v jsonval.Value) error {
	role, err := roleOf(v)
	if err != nil {
		return err
	}
	content := v.Get("content")
	if !hasBlocks(v) {
		return chatMessage(t, v)
	}
	if role == trace.RoleAssistant {
		defer t.endReply()
	}
	var said []string
	for _, block := range content.Elements() {
		kind := block.Get("type").Str()
		switch {
		case isToolResult(kind):
			t.add(anthropicResult(block))
		case isToolUse(kind) && role == trace.RoleAssistant:
			err = t.call(trace.Call{ID: block.Get("id").Text(), Tool: block.Get("name").Str(), Arguments: block.Get("input").Text()})
		case trace.LooksLikeCall(block):
			err = ErrForeignCall
		case role == trace.RoleAssistant:
			err = sayPart(t, block)
		default:
			said = append(said, contentText(block))
		}
		if err != nil {
			return err
		}
	}
	if said != nil {
		t.add(trace.Message{Role: role, Text: strings.Join(said, "\n")})
	}
	return nil
}

func anthropicResult(block jsonval.Value) trace.Message {
	content := block.Get("content")
	// A result is no error unless it says so. A server's tool says so by the type of its content.
	isError := block.Get("is_error").IsTrue() || strings.HasSuffix(content.Get("type").Str(), "_error") && content.Get("error_code").Exists()
	return trace.Message{Role: trace.RoleTool, CallID: block.Get("tool_use_id").Text(), Text: contentText(content), IsError: &isError}
}

func anthropicResponse(e envelope) (response, error) {
	if e.stream.Exists() {
		return anthropicEvents(e.stream)
	}
	r := anthropicHeader(e.response)
	if !e.response.Get("content").Exists() {
		return r, errors.New("has no content")
	}
	var t collector
	err := anthropicMessage(&t, e.response)
	r.messages = t.messages
	return r, err
}

func anthropicHeader(v jsonval.Value) response {
	r := response{id: v.Get("id").Str()}
	r.ServedModel, r.FinishReason = v.Get("model").Str(), v.Get("stop_reason").Str()
	anthropicUsage(&r, v.Get("usage"))
	return r
}

// anthropicUsage counts the cached tokens into the prompt's, as the other formats do.
func anthropicUsage(r *response, usage jsonval.Value) {
	if output := usage.Get("output_tokens").Integer(); output != nil {
		r.CompletionTokens = output
	}
	prompt := usage.Get("input_tokens").Integer()
	if prompt == nil {
		return
	}
	r.PromptTokens, r.CachedTokens = prompt, usage.Get("cache_read_input_tokens").Integer()
	for _, part := range []*int64{r.CachedTokens, usage.Get("cache_creation_input_tokens").Integer()} {
		if part != nil {
			*prompt += *part
		}
	}
}

// anthropicEvents puts a streamed message together. Its blocks come one after another.
func anthropicEvents(events jsonval.Value) (response, error) {
	var (
		r     response
		t     collector
		block jsonval.Value
		grown strings.Builder
	)
	endBlock := func() (err error) {
		switch kind := block.Get("type").Str(); {
		case isToolUse(kind):
			err = t.call(trace.Call{ID: block.Get("id").Text(), Tool: block.Get("name").Str(), Arguments: cmp.Or(grown.String(), block.Get("input").Text())})
		case isToolResult(kind):
			t.add(anthropicResult(block))
		case kind == "thinking":
			t.think(block.Get("thinking").Str() + grown.String())
		case kind != "":
			t.say(block.Get("text").Str() + grown.String())
		}
		grown.Reset()
		return err
	}
	for _, e := range events.Elements() {
		switch e.Get("type").Str() {
		case "message_start":
			r = anthropicHeader(e.Get("message"))
		case "content_block_start":
			if err := endBlock(); err != nil {
				return r, err
			}
			block = e.Get("content_block")
		case "content_block_delta":
			grown.WriteString(e.Get("delta").First("text", "partial_json", "thinking").Str())
		case "message_delta":
			r.FinishReason = e.Get("delta").Get("stop_reason").Str()
			anthropicUsage(&r, e.Get("usage"))
		}
	}
	err := endBlock()
	t.endReply()
	r.messages = t.messages
	return r, err
}
