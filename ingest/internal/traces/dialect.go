package traces

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dialect is one chat API. What its records have in common with the others' is read here.
type dialect struct {
	name     string
	claims   func(envelope) bool
	history  func(envelope) ([]message, error)
	response func(envelope) (response, error) // its error follows "the response"
}

// response is what a model answered to one request. A server that runs tools itself gives several messages.
type response struct {
	id       string
	messages []message
	replyFacts
}

// replyFacts are what a response tells beyond its messages.
type replyFacts struct {
	ServedModel, FinishReason                    string
	PromptTokens, CompletionTokens, CachedTokens *int64
	TimeMicros                                   int64
	LatencyMillis                                *float64
}

// exchange is one record: a whole conversation, a request, a response, or both.
type exchange struct {
	labels
	at       Place
	history  []message
	response *response
	// thread hashes what the log says of which conversation this is.
	thread hash
	// stamp is the record's own time and id.
	stamp string
	// logged is the record's own time in microseconds, or 0.
	logged int64
	// key is the envelope's, and previous is the id of the response that this goes on from.
	key, previous string
}

func (d dialect) format() format {
	return format{name: d.name, claims: func(v value) bool { return d.claims(openEnvelope(v)) }, decode: d.decode}
}

func (d dialect) decode(r record) (step, error) {
	x, err := d.exchange(r)
	if err != nil {
		r.notes.conversation = strings.Clone(openEnvelope(r.value).conversation())
		return nil, err
	}
	r.notes.hasCalls = hasCalls(x.history) || x.response != nil && hasCalls(x.response.messages)
	if !x.isWhole() {
		if !x.mayCallInText() {
			x.Definitions = "" // they would be most of the temporary file
		}
		x := withMarks(x)
		return func(out *output) error { return gathering[requestLog](out).add(x, out) }, nil
	}
	t, err := x.trace(x.at, build(x.history), x.stamp != "")
	if err != nil {
		return nil, err
	}
	if x.Conversation != "" {
		t.Links = wholeLinks(x)
	}
	opening := x.opening()
	return func(out *output) error {
		if log := gathering[requestLog](out); log.awaits(x) {
			return log.add(withMarks(x), out)
		}
		id := out.identities.snapshot(opening, t.Course, len(t.Course)-markSize, !x.judged())
		if t.ID = out.identities.settle(id, t.Course); t.Conversation != "" {
			t.Links.Parts = []uint64{uint64(id.plus(t.Links.Ends[0]).with(strconv.FormatBool(t.Judged())))}
		}
		return out.trace(t)
	}, nil
}

func hasCalls(messages []message) bool {
	return slices.ContainsFunc(messages, func(m message) bool { return len(m.calls) > 0 })
}

// mayCallInText looks at the replies that a request is likely to add: its response, and the last of its history.
func (x *exchange) mayCallInText() bool {
	tries := func(messages []message) bool {
		i := lastReply(messages)
		if i < 0 {
			return false
		}
		_, tried := callsInText(messages[i].text, toolsOf(x.Tools, nil))
		return tried
	}
	return x.Definitions != "" && (tries(x.history) || x.response != nil && tries(x.response.messages))
}

func (d dialect) exchange(r record) (*exchange, error) {
	e := openEnvelope(r.value)
	if e.hidesRequest() {
		return nil, errors.New("the request is text that was cut short, or Python's repr; log it as whole JSON")
	}
	history, err := d.history(e)
	if err != nil {
		return nil, err
	}
	x := &exchange{labels: e.labels(d.name), at: r.place, history: history, key: e.key}
	if x.response, err = d.responseOf(e); err != nil && x.Ended == "" {
		return nil, fmt.Errorf("the response %w", err)
	}
	if len(history) == 0 && x.response == nil && x.Ended == "" {
		return nil, errors.New("the record has no messages in the form of " + d.name)
	}
	if x.Missing = missingIn(history); x.response != nil {
		x.Missing |= missingIn(x.response.messages)
		x.history, x.Model = withoutEcho(x.history, x.response.messages), cmp.Or(x.Model, x.response.ServedModel)
	} else if len(history) > 0 && (x.judged() || history[len(history)-1].role == roleAssistant) {
		x.Ended = "" // the error is a note on a conversation, and not the outcome of a request
	}
	x.previous = cmp.Or(e.request.get("previous_response_id").str(), e.response.get("previous_response_id").str())
	if system := cmp.Or(contentText(e.request.first("system", "instructions")), e.response.get("instructions").str()); system != "" {
		x.history = slices.Insert(x.history, 0, message{role: "system", text: system})
	}
	session := e.label("conversation_id", "session_id", "thread_id").text()
	x.thread = hash(0).with(x.Task, e.label(repeatNames...).text(), session)
	x.Conversation = e.conversation()
	if conversation := cmp.Or(e.response.get("conversation"), e.request.get("conversation")); conversation.exists() && d.name == "openai-responses" {
		x.previous = conversationPrefix + cmp.Or(conversation.get("id").str(), conversation.str())
		x.Conversation = cmp.Or(x.Conversation, conversation.get("id").str(), conversation.str())
	}
	if x.Task == "" {
		x.Task = e.record.get("custom_id").text()
	}
	logged := e.record.first("timestamp", "time", "ts")
	x.logged = instant(logged)
	if session == "" || x.response != nil { // snapshots of one session may each have an id
		x.stamp = e.record.first("id", "custom_id").text()
	}
	if x.response != nil {
		x.stamp += logged.text()
		x.response.TimeMicros = cmp.Or(x.logged, x.response.TimeMicros)
		x.response.LatencyMillis = e.record.first("latency_ms", "duration_ms").number()
	}
	return x, nil
}

// withoutEcho drops the response from the end of a history that was logged after the response had been added to it.
func withoutEcho(history, answer []message) []message {
	start := len(history) - len(answer)
	if start >= 0 && slices.EqualFunc(history[start:], answer, func(a, b message) bool { return a.role == b.role && markOf(0, &a) == markOf(0, &b) }) {
		return history[:start]
	}
	return history
}

// unparsed matches a response that stayed text only because it is not JSON, and whose calls would be lost.
var unparsed = regexp.MustCompile(`^\s*(\{\s*["'](id|object|choices|role|model|type|content)["']\s*:|(event: *\S+\s+)?data: *\{|(ChatCompletion\w*|ModelResponse|Message|Response)\(\w+=)`)

// responseOf returns nil if the record has none, or one that failed before it said anything.
func (d dialect) responseOf(e envelope) (*response, error) {
	switch {
	case e.response.isString() && (e.status >= 400 || e.failure.exists()):
		return nil, nil
	case e.response.isString() && unparsed.MatchString(e.response.str()):
		return nil, errors.New("is text that was cut short, or Python's repr; log it as whole JSON")
	case e.response.isString():
		return &response{messages: []message{{role: roleAssistant, text: e.response.str()}}}, nil
	case !e.response.exists() && e.stream.length() == 0:
		return nil, nil
	case e.stream.exists() && !e.stream.at(0).first("choices", "type").exists():
		return nil, errors.New("is a list of something other than the chunks of a stream")
	}
	r, err := d.response(e)
	if err != nil || e.failure.exists() && (len(r.messages) == 0 || e.stream.exists()) {
		return nil, err
	}
	if len(r.messages) == 0 {
		r.messages = []message{{role: roleAssistant}}
	}
	return &r, nil
}

// isWhole tells a conversation that is over from a request, which a later record may go on with.
func (x *exchange) isWhole() bool {
	return x.response == nil && x.previous == "" && x.Ended == "" &&
		(x.judged() || x.key == "" && x.history[len(x.history)-1].role == roleAssistant)
}

// opening hashes what a conversation's first record has up to the first reply, which stays as the conversation grows.
func (x *exchange) opening() hash {
	h, messages := x.thread.with(x.Model, x.stamp, x.previous), x.history
	if x.response != nil {
		h, messages = h.with(x.response.id), slices.Concat(messages, x.response.messages)
	}
	for i := range messages {
		m := &messages[i]
		if h = h.with(m.role, m.text); m.role == roleAssistant {
			for _, c := range m.calls {
				h = h.with(c.id, c.tool, c.arguments)
			}
			break
		}
	}
	return h
}
