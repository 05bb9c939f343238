package traces

import (
	"cmp"
	"strings"
)

// envelope is the parts of a chat record. No standard says how a log wraps them, so the usual names are tried.
type envelope struct {
	record   value
	request  value // an object, or a bare array of messages
	response value
	stream   value // the response as an array of chunks or events
	failure  value
	status   int64 // of HTTP, or 0
	// key joins a request and its response where they are separate records.
	key string
}

func openEnvelope(v value) envelope {
	e := envelope{record: v, request: v}
	if !v.isObject() {
		return e
	}
	e.key = v.first("custom_id", "request_id").text()
	if !v.get("messages").exists() {
		if inner := body(v.first("request", "request_body", "kwargs", "params", "body")); inner.isObject() || inner.isArray() {
			e.request = inner
		} else if input := v.get("input"); input.get("messages").exists() {
			e.request = input
		}
	}
	wrapper := v.first("response", "response_body", "completion")
	switch {
	case wrapper.exists():
	case v.get("result").first("message", "error").exists(): // Anthropic's batches
		wrapper = v.get("result")
	case isResponse(v):
		wrapper = v
	case isResponse(v.get("output")) || v.get("output").get("role").exists():
		wrapper = v.get("output")
	case isResponse(e.request):
		wrapper = e.request
	default:
		wrapper = responseIn(v)
	}
	e.response = body(wrapper)
	if inner := e.response.get("message"); inner.get("role").exists() {
		e.response = inner
	}
	if e.response.isArray() {
		e.stream, e.response = e.response, value{}
	}
	for _, holder := range []value{v, wrapper} {
		if status := holder.first("status_code", "status").integer(); status != nil {
			e.status = *status
		}
	}
	for _, holder := range []value{v, e.response, e.stream.at(e.stream.length() - 1)} {
		if failure := holder.first("error", "error_str"); isFailure(failure) {
			e.failure = failure
		}
	}
	return e
}

// responseIn finds an API's response among the members of a record, under whatever name.
func responseIn(record value) value {
	for _, member := range record.members() {
		if member.isObject() && isResponse(member) {
			return member
		}
	}
	return value{}
}

// isFailure is false for the empty text or object that some logs write when all went well.
func isFailure(v value) bool {
	for _, member := range v.members() {
		if member.text() != "" {
			return true
		}
	}
	return v.str() != ""
}

func isResponse(v value) bool {
	return v.get("choices").isArray() || v.get("output").isArray() && (v.get("object").str() == "response" || isMessage(v.get("output").at(0))) ||
		v.get("type").str() == "message" && v.get("usage").exists()
}

// tools is the request's list of them, which LiteLLM keeps among its parameters.
func (e envelope) tools() value {
	for _, holder := range []value{e.request, e.request.first("optional_params", "model_parameters"), e.response} {
		if found := holder.first("tools", "functions"); found.exists() {
			return decoded(found)
		}
	}
	return value{}
}

// messages is the request's list of them.
func (e envelope) messages() value {
	if e.request.isArray() {
		return e.request
	}
	if list := decoded(e.request.get("messages")); list.isArray() {
		return list
	}
	return value{}
}

// hidesRequest reports whether the request or its messages are a string that began as JSON and could not be read.
func (e envelope) hidesRequest() bool {
	text := cmp.Or(e.request.get("messages"), e.request.first("request", "request_body")).str()
	return text != "" && isOpener(text[0]) && !e.messages().exists()
}

// label is the first of the named fields that the record, its metadata or its request's metadata has.
func (e envelope) label(names ...string) value {
	for _, holder := range []value{e.record, e.record.get("metadata"), e.request.get("metadata")} {
		if found := holder.first(names...); found.exists() {
			return found
		}
	}
	return value{}
}

// conversation is the log's own id of the conversation, or "".
func (e envelope) conversation() string {
	return e.label("conversation_id", "session_id", "thread_id", "conversationId", "sessionId", "threadId", "litellm_session_id").text()
}

// body is v, or what it holds as an HTTP message.
func body(v value) value {
	if v = decoded(v); v.get("body").exists() {
		return decoded(v.get("body"))
	}
	return v
}

// decoded is v, or what it holds if it is a string of JSON or of server-sent events.
func decoded(v value) value {
	text := strings.TrimSpace(v.str())
	if strings.HasPrefix(text, "data:") || strings.HasPrefix(text, "event:") {
		var events []string
		for line := range strings.Lines(text) {
			if data, ok := strings.CutPrefix(line, "data:"); ok && strings.TrimSpace(data) != "[DONE]" {
				events = append(events, data)
			}
		}
		text = "[" + strings.Join(events, ",") + "]"
	}
	if text == "" || !isOpener(text[0]) {
		return v
	}
	inner, err := parse(text)
	if err != nil {
		return v
	}
	return inner
}
