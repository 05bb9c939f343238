package chat

import (
	"cmp"
	"errors"
	"strings"

	"github.com/parquet-go/jsonlite"

	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/ingest/internal/traces/trace"
)

// OpenAIResponses reads the Responses API, and lists of its items such as the Agents SDK keeps.
var OpenAIResponses = dialect{name: "openai-responses", claims: claimsResponses, history: responsesHistory, response: responsesResponse}.format()

// errReference spares references to reasoning, without which a conversation is still known.
var errReference = errors.New("is an item_reference, whose content only the server has; log requests with store set to false")

func claimsResponses(e envelope) bool {
	if e.response.Get("object").Str() == "response" || IsMessage(e.response.Get("output").At(0)) ||
		strings.HasPrefix(e.stream.At(0).Get("type").Str(), "response.") {
		return true
	}
	if input := e.request.Get("input"); !e.messages().Exists() {
		// Embeddings have a model and an input too, but none of these.
		asksModel := e.request.First("tools", "instructions", "previous_response_id").Exists() || e.failure.Exists()
		return IsMessage(input.At(0)) || input.IsString() && e.request.Get("model").Exists() && asksModel
	}
	return e.messages().Any(func(item jsonval.Value) bool { return isItem(item) && !item.Get("role").Exists() })
}

// isItem reports whether v is an item of an input or an output, by its type.
func isItem(v jsonval.Value) bool {
	kind := v.Get("type").Str()
	return kind == "message" && !v.Get("usage").Exists() || kind == "reasoning" || kind == "item_reference" || kind == "mcp_list_tools" ||
		strings.HasSuffix(kind, "_call") && v.First("id", "call_id").Exists() || strings.HasSuffix(kind, "_call_output")
}

func responsesHistory(e envelope) ([]trace.Message, error) {
	input := e.messages()
	if !input.Exists() {
		input = e.request.Get("input")
	}
	if input.IsString() {
		return []trace.Message{{Role: "user", Text: input.Str()}}, nil
	}
	return collect(input, responsesItem)
}

func responsesItem(t *collector, item jsonval.Value) error {
	kind, id := item.Get("type").Str(), item.First("call_id", "id").Text()
	switch {
	case kind == "" || kind == "message":
		if item.Get("role").Str() != trace.RoleAssistant || item.Get("tool_calls").Exists() {
			t.endReply()
			return chatMessage(t, item)
		}
		t.say(item.Get("content").Str())
		for _, part := range item.Get("content").Elements() {
			if trace.LooksLikeCall(part) {
				return ErrForeignCall
			} else if err := sayPart(t, part); err != nil {
				return err
			}
		}
		if trace.HidesCall(item, 1) {
			return ErrForeignCall
		}
	case kind == "item_reference" && !strings.HasPrefix(id, "rs_"):
		return errReference
	case kind == "reasoning":
		t.think(cmp.Or(contentText(item.Get("content")), contentText(item.Get("summary"))))
	case kind == "function_call" || kind == "custom_tool_call":
		return t.call(trace.Call{ID: id, Tool: item.Get("name").Str(), Arguments: item.First("arguments", "input").Text()})
	case strings.HasSuffix(kind, "_call") || kind == "program":
		return builtInCall(t, item, kind, id)
	case strings.HasSuffix(kind, "_output"):
		t.add(trace.Message{Role: trace.RoleTool, CallID: id, Text: contentText(item.First("output", "result", "tools")), IsError: failedByStatus(item)})
	case kind != "item_reference" && kind != "compaction" && !strings.HasPrefix(kind, "mcp_"):
		t.unread = true
	}
	return nil
}

func failedByStatus(item jsonval.Value) *bool {
	if item.Get("status").Str() == "failed" {
		return new(true)
	}
	return nil
}

// argumentFields are those in which built-in tools keep what the model asked for.
var argumentFields = []string{"action", "actions", "code", "operation", "queries", "revised_prompt"}

// builtInCall reads a call to one of the API's own tools or to an MCP server. Those that the server ran hold their result.
func builtInCall(t *collector, item jsonval.Value, kind, id string) error {
	c := trace.Call{ID: id, Tool: cmp.Or(item.Get("name").Str(), strings.TrimSuffix(kind, "_call")), Arguments: item.Get("arguments").Text()}
	if c.Arguments == "" {
		c.Arguments = string(jsonlite.AppendObject(nil, func(yield func(string, jsonval.Value) bool) {
			for _, key := range argumentFields {
				if member := item.Get(key); member.Exists() && !yield(key, member) {
					return
				}
			}
		}, func(b []byte, member jsonval.Value) []byte { return member.AppendCanonical(b) }))
	}
	if err := t.call(c); err != nil {
		return err
	}
	result := trace.Message{Role: trace.RoleTool, CallID: id, IsError: new(item.Get("error").Exists() || item.Get("status").Str() == "failed")}
	switch found := item.First("error", "output", "outputs", "results", "result"); {
	case kind == "image_generation_call" && !*result.IsError && found.Exists():
		result.Text = "[image]"
	case found.Exists() || *result.IsError:
		result.Text = found.Text()
	case item.Get("call_id").Exists():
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
	for _, streamed := range e.stream.Elements() {
		if whole := streamed.Get("response"); whole.Exists() {
			v = whole
		}
	}
	r := response{id: v.Get("id").Str()}
	if status := v.Get("status").Str(); !v.Get("output").IsArray() || e.stream.Exists() && (status == "in_progress" || status == "queued") {
		return r, errors.New("has no finished output")
	}
	r.ServedModel, r.TimeMicros = v.Get("model").Str(), jsonval.UnixMicros(v.Get("created_at"))
	r.FinishReason = cmp.Or(v.Get("incomplete_details").Get("reason").Str(), v.Get("status").Str())
	usage := v.Get("usage")
	r.PromptTokens, r.CompletionTokens = usage.Get("input_tokens").Integer(), usage.Get("output_tokens").Integer()
	r.CachedTokens = usage.Get("input_tokens_details").Get("cached_tokens").Integer()
	var err error
	r.messages, err = collect(v.Get("output"), responsesItem)
	return r, err
}
