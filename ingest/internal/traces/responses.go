package traces

import (
	"cmp"
	"errors"
	"strings"

	"github.com/parquet-go/jsonlite"
)

// openAIResponses reads the Responses API, and lists of its items such as the Agents SDK keeps.
var openAIResponses = dialect{name: "openai-responses", claims: claimsResponses, history: responsesHistory, response: responsesResponse}.format()

// errReference spares references to reasoning, without which a conversation is still known.
var errReference = errors.New("is an item_reference, whose content only the server has; log requests with store set to false")

func claimsResponses(e envelope) bool {
	if e.response.get("object").str() == "response" || isMessage(e.response.get("output").at(0)) ||
		strings.HasPrefix(e.stream.at(0).get("type").str(), "response.") {
		return true
	}
	if input := e.request.get("input"); !e.messages().exists() {
		// Embeddings have a model and an input too, but none of these.
		asksModel := e.request.first("tools", "instructions", "previous_response_id").exists() || e.failure.exists()
		return isMessage(input.at(0)) || input.isString() && e.request.get("model").exists() && asksModel
	}
	for _, item := range e.messages().elements() {
		if isItem(item) && !item.get("role").exists() {
			return true
		}
	}
	return false
}

// isItem reports whether v is an item of an input or an output, by its type.
func isItem(v value) bool {
	kind := v.get("type").str()
	return kind == "message" && !v.get("usage").exists() || kind == "reasoning" || kind == "item_reference" || kind == "mcp_list_tools" ||
		strings.HasSuffix(kind, "_call") && v.first("id", "call_id").exists() || strings.HasSuffix(kind, "_call_output")
}

func responsesHistory(e envelope) ([]message, error) {
	input := e.messages()
	if !input.exists() {
		input = e.request.get("input")
	}
	if input.isString() {
		return []message{{role: "user", text: input.str()}}, nil
	}
	return transcribe(input, responsesItem)
}

func responsesItem(t *transcript, item value) error {
	kind, id := item.get("type").str(), item.first("call_id", "id").text()
	switch {
	case kind == "" || kind == "message":
		if item.get("role").str() != roleAssistant || item.get("tool_calls").exists() {
			t.endReply()
			return chatMessage(t, item)
		}
		t.say(item.get("content").str())
		for _, part := range item.get("content").elements() {
			if looksLikeCall(part) {
				return errForeignCall
			} else if err := sayPart(t, part); err != nil {
				return err
			}
		}
		if hidesCall(item, 1) {
			return errForeignCall
		}
	case kind == "item_reference" && !strings.HasPrefix(id, "rs_"):
		return errReference
	case kind == "reasoning":
		t.think(cmp.Or(contentText(item.get("content")), contentText(item.get("summary"))))
	case kind == "function_call" || kind == "custom_tool_call":
		return t.call(call{id, item.get("name").str(), item.first("arguments", "input").text()})
	case strings.HasSuffix(kind, "_call") || kind == "program":
		return builtInCall(t, item, kind, id)
	case strings.HasSuffix(kind, "_output"):
		t.add(message{role: roleTool, callID: id, text: contentText(item.first("output", "result", "tools")), isError: failedByStatus(item)})
	case kind != "item_reference" && kind != "compaction" && !strings.HasPrefix(kind, "mcp_"):
		t.unread = true
	}
	return nil
}

func failedByStatus(item value) *bool {
	if item.get("status").str() == "failed" {
		return new(true)
	}
	return nil
}

// argumentFields are those in which built-in tools keep what the model asked for.
var argumentFields = []string{"action", "actions", "code", "operation", "queries", "revised_prompt"}

// builtInCall reads a call to one of the API's own tools or to an MCP server. Those that the server ran hold their result.
func builtInCall(t *transcript, item value, kind, id string) error {
	c := call{id: id, tool: cmp.Or(item.get("name").str(), strings.TrimSuffix(kind, "_call")), arguments: item.get("arguments").text()}
	if c.arguments == "" {
		c.arguments = frozen(jsonlite.AppendObject(nil, func(yield func(string, value) bool) {
			for _, key := range argumentFields {
				if member := item.get(key); member.exists() && !yield(key, member) {
					return
				}
			}
		}, func(b []byte, member value) []byte { return member.appendCanonical(b) }))
	}
	if err := t.call(c); err != nil {
		return err
	}
	result := message{role: roleTool, callID: id, isError: new(item.get("error").exists() || item.get("status").str() == "failed")}
	switch found := item.first("error", "output", "outputs", "results", "result"); {
	case kind == "image_generation_call" && !*result.isError && found.exists():
		result.text = "[image]"
	case found.exists() || *result.isError:
		result.text = found.text()
	case item.get("call_id").exists():
		return nil // the client runs it, and its output is another item
	default:
		t.endReply()
		return nil
	}
	t.add(result)
	return nil
}

func responsesResponse(e envelope) (response, error) {
	v := e.response
	for _, streamed := range e.stream.elements() {
		if whole := streamed.get("response"); whole.exists() {
			v = whole
		}
	}
	r := response{id: v.get("id").str()}
	if status := v.get("status").str(); !v.get("output").isArray() || e.stream.exists() && (status == "in_progress" || status == "queued") {
		return r, errors.New("has no finished output")
	}
	r.ServedModel, r.TimeMicros = v.get("model").str(), instant(v.get("created_at"))
	r.FinishReason = cmp.Or(v.get("incomplete_details").get("reason").str(), v.get("status").str())
	usage := v.get("usage")
	r.PromptTokens, r.CompletionTokens = usage.get("input_tokens").integer(), usage.get("output_tokens").integer()
	r.CachedTokens = usage.get("input_tokens_details").get("cached_tokens").integer()
	var err error
	r.messages, err = transcribe(v.get("output"), responsesItem)
	return r, err
}
