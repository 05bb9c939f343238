package chat

import (
	"cmp"
	"strings"

	"toolcanary/ingest/internal/traces/jsonval"
)

// envelope is the parts of a chat record. No standard says how a log wraps them, so the usual names are tried.
type envelope struct {
	record   jsonval.Value
	request  jsonval.Value // an object, or a bare array of messages
	response jsonval.Value
	stream   jsonval.Value // the response as an array of chunks or events
	failure  jsonval.Value
	status   int64 // of HTTP, or 0
	// key joins a request and its response where they are separate records.
	key string
}

func openEnvelope(v jsonval.Value) envelope {
	e := envelope{record: v, request: v}
	if !v.IsObject() {
		return e
	}
	e.key = v.First("custom_id", "request_id").Text()
	if !v.Get("messages").Exists() {
		if inner := body(v.First("request", "request_body", "kwargs", "params", "body")); inner.IsObject() || inner.IsArray() {
			e.request = inner
		} else if input := v.Get("input"); input.Get("messages").Exists() {
			e.request = input
		}
	}
	wrapper := v.First("response", "response_body", "completion")
	switch {
	case wrapper.Exists():
	case v.Get("result").First("message", "error").Exists(): // Anthropic's batches
		wrapper = v.Get("result")
	case isResponse(v):
		wrapper = v
	case isResponse(v.Get("output")) || v.Get("output").Get("role").Exists():
		wrapper = v.Get("output")
	case isResponse(e.request):
		wrapper = e.request
	default:
		wrapper = responseIn(v)
	}
	e.response = body(wrapper)
	if inner := e.response.Get("message"); inner.Get("role").Exists() {
		e.response = inner
	}
	if e.response.IsArray() {
		e.stream, e.response = e.response, jsonval.Value{}
	}
	for _, holder := range []jsonval.Value{v, wrapper} {
		if status := holder.First("status_code", "status").Integer(); status != nil {
			e.status = *status
		}
	}
	for _, holder := range []jsonval.Value{v, e.response, e.stream.At(e.stream.Len() - 1)} {
		if failure := holder.First("error", "error_str"); isFailure(failure) {
			e.failure = failure
		}
	}
	return e
}

// responseIn finds an API's response among the members of a record, under whatever name.
func responseIn(record jsonval.Value) jsonval.Value {
	for _, member := range record.Members() {
		if member.IsObject() && isResponse(member) {
			return member
		}
	}
	return jsonval.Value{}
}

// isFailure is false for the empty text or object that some logs write when all went well.
func isFailure(v jsonval.Value) bool {
	for _, member := range v.Members() {
		if member.Text() != "" {
			return true
		}
	}
	return v.Str() != ""
}

func isResponse(v jsonval.Value) bool {
	return v.Get("choices").IsArray() || v.Get("output").IsArray() && (v.Get("object").Str() == "response" || IsMessage(v.Get("output").At(0))) ||
		v.Get("type").Str() == "message" && v.Get("usage").Exists()
}

// tools is the request's list of them, which LiteLLM keeps among its parameters.
func (e envelope) tools() jsonval.Value {
	for _, holder := range []jsonval.Value{e.request, e.request.First("optional_params", "model_parameters"), e.response} {
		if found := holder.First("tools", "functions"); found.Exists() {
			return decoded(found)
		}
	}
	return jsonval.Value{}
}

// messages is the request's list of them.
func (e envelope) messages() jsonval.Value {
	if e.request.IsArray() {
		return e.request
	}
	if list := decoded(e.request.Get("messages")); list.IsArray() {
		return list
	}
	return jsonval.Value{}
}

// hidesRequest reports whether the request or its messages are a string that began as JSON and could not be read.
func (e envelope) hidesRequest() bool {
	text := cmp.Or(e.request.Get("messages"), e.request.First("request", "request_body")).Str()
	return text != "" && jsonval.IsOpener(text[0]) && !e.messages().Exists()
}

// label is the first of the named fields that the record, its metadata or its request's metadata has.
func (e envelope) label(names ...string) jsonval.Value {
	return jsonval.FirstOf(e.record.First(names...), e.record.Get("metadata").First(names...), e.request.Get("metadata").First(names...))
}

// conversation is the log's own id of the conversation, or "".
func (e envelope) conversation() string {
	return e.label("conversation_id", "session_id", "thread_id", "conversationId", "sessionId", "threadId", "litellm_session_id").Text()
}

// body is v, or what it holds as an HTTP message.
func body(v jsonval.Value) jsonval.Value {
	if v = decoded(v); v.Get("body").Exists() {
		return decoded(v.Get("body"))
	}
	return v
}

// decoded is v, or what it holds if it is a string of JSON or of server-sent events.
func decoded(v jsonval.Value) jsonval.Value {
	text := strings.TrimSpace(v.Str())
	if strings.HasPrefix(text, "data:") || strings.HasPrefix(text, "event:") {
		var events []string
		for line := range strings.Lines(text) {
			if data, ok := strings.CutPrefix(line, "data:"); ok && strings.TrimSpace(data) != "[DONE]" {
				events = append(events, data)
			}
		}
		text = "[" + strings.Join(events, ",") + "]"
	}
	if text == "" || !jsonval.IsOpener(text[0]) {
		return v
	}
	inner, err := jsonval.Parse(text)
	if err != nil {
		return v
	}
	return inner
}
