package traces

import (
	"cmp"
	"errors"
	"strings"
)

// anthropic reads the Messages API.
var anthropic = dialect{name: "anthropic", claims: claimsAnthropic, history: anthropicHistory, response: anthropicResponse}.format()

func claimsAnthropic(e envelope) bool {
	if e.response.get("choices").exists() || e.stream.at(0).get("choices").exists() {
		return false
	}
	if e.response.get("type").str() == "message" || e.stream.at(0).get("type").str() == "message_start" || hasBlocks(e.response) {
		return true
	}
	marked := e.request.get("system").exists() || e.request.get("tools").at(0).get("input_schema").exists()
	for _, m := range e.messages().elements() {
		if m.first("tool_calls", "function_call", "tool_call_id").exists() {
			return false
		}
		marked = marked || hasBlocks(m)
	}
	return marked && e.messages().at(0).get("role").exists()
}

func hasBlocks(m value) bool {
	for _, block := range m.get("content").elements() {
		if kind := block.get("type").str(); isToolUse(kind) || isToolResult(kind) || kind == "thinking" || kind == "redacted_thinking" {
			return true
		}
	}
	return false
}

// isToolUse and isToolResult cover the client's tools, the server's and those of MCP.
func isToolUse(kind string) bool    { return strings.HasSuffix(kind, "tool_use") }
func isToolResult(kind string) bool { return strings.HasSuffix(kind, "tool_result") }

func anthropicHistory(e envelope) ([]message, error) {
	return transcribe(e.messages(), anthropicMessage)
}

func anthropicMessage(t *transcript, v value) error {
	role, err := roleOf(v)
	if err != nil {
		return err
	}
	content := v.get("content")
	if !hasBlocks(v) {
		return chatMessage(t, v)
	}
	if role == roleAssistant {
		defer t.endReply()
	}
	var said []string
	for _, block := range content.elements() {
		kind := block.get("type").str()
		switch {
		case isToolResult(kind):
			t.add(anthropicResult(block))
		case isToolUse(kind) && role == roleAssistant:
			err = t.call(call{block.get("id").text(), block.get("name").str(), block.get("input").text()})
		case looksLikeCall(block):
			err = errForeignCall
		case role == roleAssistant:
			err = sayPart(t, block)
		default:
			said = append(said, contentText(block))
		}
		if err != nil {
			return err
		}
	}
	if said != nil {
		t.add(message{role: role, text: strings.Join(said, "\n")})
	}
	return nil
}

func anthropicResult(block value) message {
	content := block.get("content")
	// A result is no error unless it says so. A server's tool says so by the type of its content.
	isError := block.get("is_error").raw() == "true" || strings.HasSuffix(content.get("type").str(), "_error") && content.get("error_code").exists()
	return message{role: roleTool, callID: block.get("tool_use_id").text(), text: contentText(content), isError: &isError}
}

func anthropicResponse(e envelope) (response, error) {
	if e.stream.exists() {
		return anthropicEvents(e.stream)
	}
	r := anthropicHeader(e.response)
	if !e.response.get("content").exists() {
		return r, errors.New("has no content")
	}
	var t transcript
	err := anthropicMessage(&t, e.response)
	r.messages = t.messages
	return r, err
}

func anthropicHeader(v value) response {
	r := response{id: v.get("id").str()}
	r.ServedModel, r.FinishReason = v.get("model").str(), v.get("stop_reason").str()
	anthropicUsage(&r, v.get("usage"))
	return r
}

// anthropicUsage counts the cached tokens into the prompt's, as the other formats do.
func anthropicUsage(r *response, usage value) {
	if output := usage.get("output_tokens").integer(); output != nil {
		r.CompletionTokens = output
	}
	prompt := usage.get("input_tokens").integer()
	if prompt == nil {
		return
	}
	r.PromptTokens, r.CachedTokens = prompt, usage.get("cache_read_input_tokens").integer()
	for _, part := range []*int64{r.CachedTokens, usage.get("cache_creation_input_tokens").integer()} {
		if part != nil {
			*prompt += *part
		}
	}
}

// anthropicEvents puts a streamed message together. Its blocks come one after another.
func anthropicEvents(events value) (response, error) {
	var (
		r     response
		t     transcript
		block value
		grown strings.Builder
	)
	endBlock := func() (err error) {
		switch kind := block.get("type").str(); {
		case isToolUse(kind):
			err = t.call(call{block.get("id").text(), block.get("name").str(), cmp.Or(grown.String(), block.get("input").text())})
		case isToolResult(kind):
			t.add(anthropicResult(block))
		case kind == "thinking":
			t.think(block.get("thinking").str() + grown.String())
		case kind != "":
			t.say(block.get("text").str() + grown.String())
		}
		grown.Reset()
		return err
	}
	for _, e := range events.elements() {
		switch e.get("type").str() {
		case "message_start":
			r = anthropicHeader(e.get("message"))
		case "content_block_start":
			if err := endBlock(); err != nil {
				return r, err
			}
			block = e.get("content_block")
		case "content_block_delta":
			grown.WriteString(e.get("delta").first("text", "partial_json", "thinking").str())
		case "message_delta":
			r.FinishReason = e.get("delta").get("stop_reason").str()
			anthropicUsage(&r, e.get("usage"))
		}
	}
	err := endBlock()
	t.endReply()
	r.messages = t.messages
	return r, err
}
