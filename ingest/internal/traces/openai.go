package traces

import (
	"cmp"
	"errors"
	"strings"
)

const chatName = "openai-chat"

// openAIChat reads Chat Completions. It claims any list of messages, so it stands after the formats that have marks of their own.
var openAIChat = dialect{
	name: chatName,
	claims: func(e envelope) bool {
		return e.messages().at(0).get("role").exists() || e.response.get("choices").isArray() || e.stream.at(0).get("choices").isArray() ||
			e.key != "" && e.failure.exists()
	},
	history:  func(e envelope) ([]message, error) { return chatMessages(e.messages()) },
	response: chatResponse,
}.format()

func chatMessages(list value) ([]message, error) { return transcribe(list, chatMessage) }

func chatMessage(t *transcript, v value) error {
	role, err := roleOf(v)
	if err != nil {
		return err
	}
	content := v.get("content")
	if role == roleTool {
		t.add(message{role: role, text: contentText(content), callID: v.get("tool_call_id").text(), tool: v.get("name").str(), isError: v.get("is_error").boolean()})
		return nil
	}
	if !content.exists() && v.get("parts").exists() || v.first("toolCalls", "toolInvocations").length() > 0 {
		return errForeignCall
	}
	for _, part := range content.elements() {
		if looksLikeCall(part) {
			return errForeignCall
		}
	}
	if role != roleAssistant {
		t.add(message{role: role, text: contentText(content)})
		return nil
	}
	defer t.endReply()
	if content.isArray() {
		for _, part := range content.elements() {
			if err := sayPart(t, part); err != nil {
				return err
			}
		}
	} else {
		t.say(v.first("content", "refusal").text())
	}
	t.think(v.first("reasoning_content", "reasoning").str())
	if err := chatCalls(t, v); err != nil {
		return err
	}
	if t.reply().calls == nil && hidesCall(v, 1) || v.get("invalid_tool_calls").length() > 0 {
		return errForeignCall
	}
	return nil
}

func chatCalls(t *transcript, reply value) error {
	calls := decoded(reply.get("tool_calls"))
	if calls.exists() && !calls.isArray() && calls.text() != "" {
		return errForeignCall
	}
	for _, c := range calls.elements() {
		inner := c.first("function", "custom")
		if !inner.isObject() {
			inner = c
		}
		if err := t.call(call{c.get("id").text(), inner.get("name").str(), inner.first("arguments", "input", "args").text()}); err != nil {
			return err
		}
	}
	if legacy := reply.get("function_call"); legacy.isObject() && calls.length() == 0 {
		return t.call(call{"", legacy.get("name").str(), legacy.get("arguments").text()})
	}
	return nil
}

func chatResponse(e envelope) (response, error) {
	if e.stream.exists() {
		return chatChunks(e.stream)
	}
	var r response
	chatHeader(&r, e.response)
	reply := e.response
	if !reply.get("role").exists() {
		choice := reply.get("choices").at(0)
		reply, r.FinishReason = choice.get("message"), choice.get("finish_reason").str()
		if choice.get("delta").exists() {
			return r, errors.New("is one chunk of a stream; log the chunks of a response as one array")
		}
	}
	if !reply.isObject() {
		return r, errors.New("has no message in choices")
	}
	var t transcript
	err := chatMessage(&t, reply)
	r.messages = t.messages
	return r, err
}

// chatHeader takes what a completion, or any chunk of one, says of itself.
func chatHeader(r *response, v value) {
	if id := v.get("id").str(); id != "" {
		r.id, r.ServedModel, r.TimeMicros = id, v.get("model").str(), instant(v.get("created"))
	} else if r.ServedModel == "" {
		r.ServedModel = v.get("model").str()
	}
	if usage := v.get("usage"); usage.exists() {
		r.PromptTokens, r.CompletionTokens = usage.get("prompt_tokens").integer(), usage.get("completion_tokens").integer()
		r.CachedTokens = usage.get("prompt_tokens_details").get("cached_tokens").integer()
		// Gemini and xAI count thinking only in the total.
		if total := usage.get("total_tokens").integer(); total != nil && r.PromptTokens != nil && *r.PromptTokens > 0 && r.CompletionTokens != nil {
			*r.CompletionTokens = max(*r.CompletionTokens, *total-*r.PromptTokens)
		}
	}
}

// chatChunks puts the first choice of a streamed completion together.
func chatChunks(chunks value) (response, error) {
	var (
		r         response
		t         transcript
		reasoning strings.Builder
		calls     streamedCalls
	)
	for _, chunk := range chunks.elements() {
		chatHeader(&r, chunk)
		for _, choice := range chunk.get("choices").elements() {
			if index := choice.get("index").integer(); index != nil && *index != 0 {
				continue
			}
			if reason := choice.get("finish_reason").str(); reason != "" {
				r.FinishReason = reason
			}
			delta := choice.get("delta")
			t.say(delta.first("content", "refusal").str())
			reasoning.WriteString(delta.first("reasoning_content", "reasoning").str())
			for _, c := range delta.get("tool_calls").elements() {
				calls.add(c.get("index").text(), c.get("id").str(), c.get("function").get("name").str(), c.get("function").get("arguments").text())
			}
			if legacy := delta.get("function_call"); legacy.exists() {
				calls.add("", "", legacy.get("name").str(), legacy.get("arguments").text())
			}
		}
	}
	t.think(reasoning.String())
	for _, c := range calls.inOrder {
		if err := t.call(call{c.id, c.tool, c.arguments.String()}); err != nil {
			return r, err
		}
	}
	t.endReply()
	r.messages = t.messages
	return r, nil
}

type streamedCall struct {
	id, tool  string
	arguments strings.Builder
}

// endsAt reports whether a piece with c's index begins another call, since some servers give all calls one index, and no id.
func (c *streamedCall) endsAt(id, tool, arguments string) bool {
	if id != "" && c.id != "" {
		return id != c.id
	}
	return tool != "" && c.tool != "" && (tool != c.tool || strings.HasPrefix(arguments, "{") && strings.HasSuffix(c.arguments.String(), "}"))
}

// streamedCalls joins the pieces of calls by their index.
type streamedCalls struct {
	inOrder []*streamedCall
	byIndex map[string]*streamedCall
}

func (s *streamedCalls) add(index, id, tool, arguments string) {
	c := s.byIndex[index]
	if c == nil || c.endsAt(id, tool, arguments) {
		if c = new(streamedCall); s.byIndex == nil {
			s.byIndex = map[string]*streamedCall{}
		}
		s.inOrder, s.byIndex[index] = append(s.inOrder, c), c
	}
	c.id, c.tool = cmp.Or(c.id, id), cmp.Or(c.tool, tool)
	c.arguments.WriteString(arguments)
}
