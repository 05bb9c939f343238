package traces

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/jsonlite"

	"toolcanary/internal/rundir/event"
)

var (
	errNoSample = errors.New("the sample has no id, or neither messages nor events")
	errBadRefs  = errors.New("a request refers to messages that the sample does not have")
)

// inspectEndings are the limits of a sample that are endings here too.
var inspectEndings = map[string]event.Ending{"turn": event.EndedMaxTurns, "message": event.EndedMaxTurns, "context": event.EndedContext}

// inspectSample reads one sample. Its events are the record, since an agent may rewrite or drop its messages.
type inspectSample struct {
	*weaver
	attachments map[string]value
	// quoted has the JSON of attachments, by the references in arguments.
	quoted map[string]string
	pool   []*utterance
	// read has the messages by their JSON, which older logs repeat in every request.
	read map[string][]*utterance
	// resolved counts the bytes that references have stood for.
	resolved int
	// scoring has the spans of scorers, and under "" whether a scorer's step is open, as older logs mark it.
	scoring map[string]bool
	err     error
}

func (log *inspectLog) trace(sample value, at Place) (Trace, error) {
	t := Trace{
		Format: "inspect", At: at, Model: log.model, Suite: log.task, Task: sample.get("id").text(), Repeat: sample.get("epoch").integer(),
		Reward: log.reward(sample), Error: sample.get("error").get("message").str(),
	}
	if t.Task == "" || !sample.first("messages", "events").isArray() {
		return t, errNoSample
	}
	// A retried run copies its finished samples into a new log, under the same uuid.
	t.ID = hash(0).with(t.Format, log.task, log.model, t.Task, sample.get("epoch").text(), cmp.Or(sample.get("uuid").str(), log.run)).String()
	if t.Reward != nil && !log.offScale && !offScale(t.Reward) {
		t.Success = new(*t.Reward == 1)
	}
	if limit := sample.get("limit").get("type").str(); limit != "" && t.Error == "" {
		if t.Ended = inspectEndings[limit]; t.Ended == "" {
			t.Error = "the sample reached its " + limit + " limit"
		}
	}

	s := inspectSample{weaver: newWeaver(), attachments: map[string]value{}, quoted: map[string]string{},
		read: map[string][]*utterance{}, scoring: map[string]bool{}}
	// Each second name is that of an earlier version.
	for key, content := range firstValue(sample.get("attachments"), sample.get("transcript").get("content")).members() {
		s.attachments[key] = content
	}
	s.follow(firstValue(sample.get("events"), sample.get("transcript").get("events")),
		firstValue(sample.get("events_data").get("messages"), sample.get("message_pool")))
	if messages := sample.get("messages"); !s.askless {
		s.settle(s.messages(messages))
	} else if messages.length() > 0 {
		s.replay(messages)
	} else if input := sample.get("input"); input.isString() {
		s.message("user", s.text(input))
	}
	if n := len(s.events); t.Ended == "" && t.Error == "" && n > 0 && s.events[n-1].FinishReason == "model_length" {
		t.Ended = event.EndedContext
	}
	if s.err != nil {
		return t, s.err
	}
	if err := s.finish(&t); err != nil {
		return t, err
	}
	err := t.review(s.definitions, true)
	return t, err
}

// follow weaves the agent's model and tool events. Those of scorers, approvers and simulated users are left out.
func (s *inspectSample) follow(events, pool value) {
	for _, e := range events.elements() {
		kind, origin := e.get("event").str(), e.get("origin").str()
		switch {
		case s.err != nil:
			return
		case kind == "span_begin" && e.get("id").str() != "":
			s.scoring[e.get("id").str()] = strings.HasPrefix(e.get("type").str(), "scorer") || s.scoring[e.get("parent_id").str()]
		case kind == "step" && e.get("type").str() == "scorer":
			s.scoring[""] = e.get("action").str() == "begin"
		case origin != "agent" && (origin != "" || s.scoring[e.get("span_id").str()]):
			continue
		case kind == "model":
			s.ask(s.modelRun(e, pool))
		case kind == "tool":
			s.run(s.toolRun(e))
		}
		s.follow(e.get("events"), pool)
	}
}

// replay reads a sample that has messages alone.
func (s *inspectSample) replay(messages value) {
	s.weaver = newWeaver() // the messages have any tool's run too
	var since []*utterance
	for _, v := range messages.elements() {
		said := s.utterances(v)
		if said[0].role == roleAssistant && v.get("source").str() != "input" {
			s.ask(&modelRun{input: since, output: said, servedModel: v.get("model").str()})
			since = nil
		}
		since = append(since, said...)
	}
	s.hear(since, 0)
}

func (s *inspectSample) modelRun(e, pool value) *modelRun {
	output := e.get("output")
	choice, usage := output.get("choices").at(0), output.get("usage")
	r := &modelRun{
		interval: interval{unixNanos(e.get("timestamp")), unixNanos(e.get("completed"))},
		input:    s.messages(e.get("input")), servedModel: output.get("model").str(), finish: choice.get("stop_reason").str(),
		prompt: usage.get("input_tokens").integer(), completion: usage.get("output_tokens").integer(), cached: usage.get("input_tokens_cache_read").integer(),
		failure: s.text(e.get("error")),
	}
	for _, part := range []*int64{r.cached, usage.get("input_tokens_cache_write").integer()} {
		if r.prompt != nil && part != nil {
			*r.prompt += *part // Inspect counts cached tokens apart
		}
	}
	r.input = append(r.input, s.pooled(e.get("input_refs"), pool)...)
	if tools := e.get("tools"); tools.isArray() {
		r.tools = []string{}
		for _, tool := range tools.elements() {
			r.tools = append(r.tools, tool.get("name").str())
			r.definitions = append(r.definitions, tool)
		}
	}
	if pending := e.get("pending").boolean(); pending != nil && *pending && !choice.exists() {
		r.failure = cmp.Or(r.failure, "the request did not finish")
	}
	if r.failure == "" && choice.get("message").exists() {
		messages := s.decode(choice.get("message"))
		// A bridged agent knows the calls by other ids, and its results carry those.
		if ids := e.get("agent_tool_call_ids"); ids.length() == len(messages[0].calls) {
			for i, id := range ids.elements() {
				messages[0].calls[i].id = id.str()
			}
		}
		r.output = utterances(messages)
	}
	return r
}

// refBytes is what a reference to one message of the pool counts against maxTrial.
const refBytes = 64

// pooled resolves the ranges by which newer logs name a request's messages.
func (s *inspectSample) pooled(refs, pool value) []*utterance {
	var ranges [][]*utterance
	for _, ref := range refs.elements() {
		from, to := ref.at(0).integer(), ref.at(1).integer()
		if from == nil || to == nil || *from < 0 || *to < *from || *to > int64(pool.length()) {
			s.err = errBadRefs
			return nil
		}
		if !s.spend(refBytes * int(*to-*from)) {
			return nil
		}
		for len(s.pool) < int(*to) {
			s.pool = append(s.pool, s.utterances(pool.at(len(s.pool)))[0])
		}
		ranges = append(ranges, s.pool[*from:*to])
	}
	return slices.Concat(ranges...)
}

func (s *inspectSample) toolRun(e value) *toolRun {
	t := &toolRun{interval: interval{unixNanos(e.get("timestamp")), unixNanos(e.get("completed"))}, call: s.call(e)}
	if pending := e.get("pending").boolean(); pending != nil && *pending {
		return t
	}
	failed := e.get("failed").boolean()
	t.isError, t.failure = new(e.get("error").exists() || failed != nil && *failed), s.text(e.get("error").get("message"))
	if text := s.content(e.get("result")); text != "" || !*t.isError && e.get("result").exists() {
		t.result = &text
	}
	return t
}

func (s *inspectSample) messages(list value) []*utterance {
	var all []*utterance
	for _, v := range list.elements() {
		all = append(all, s.utterances(v)...)
	}
	return all
}

func (s *inspectSample) utterances(v value) []*utterance {
	if s.read[v.raw()] == nil {
		s.read[v.raw()] = utterances(s.decode(v))
	}
	return s.read[v.raw()]
}

// decode returns a message, then the results of any tools that the provider ran for it.
func (s *inspectSample) decode(v value) []message {
	m := message{role: v.get("role").str(), text: s.content(v.get("content"))}
	if m.role == roleTool {
		m.callID, m.tool, m.isError = v.get("tool_call_id").str(), v.get("function").str(), new(v.first("error", "tool_error").exists())
		m.text = cmp.Or(m.text, s.text(firstValue(v.get("error").get("message"), v.get("tool_error"))))
	}
	if m.role != roleAssistant {
		return []message{m}
	}
	var thoughts []string
	var results []message
	for _, part := range v.get("content").elements() {
		switch part.get("type").str() {
		case "reasoning":
			field := "reasoning"
			if encrypted := part.get("redacted").boolean(); encrypted != nil && *encrypted {
				field = "summary"
			}
			thoughts = append(thoughts, s.text(part.get(field)))
		case "tool_use":
			c := call{part.get("id").str(), part.get("name").str(), s.text(part.get("arguments"))}
			m.calls = append(m.calls, c)
			results = append(results, message{role: roleTool, callID: c.id, tool: c.tool,
				text: cmp.Or(s.text(part.get("result")), s.text(part.get("error"))), isError: new(part.get("error").exists())})
		}
	}
	for _, c := range v.get("tool_calls").elements() {
		m.calls = append(m.calls, s.call(c))
	}
	if s.err != nil {
		return []message{{}}
	}
	m.reasoning = joinTexts(thoughts)
	return append([]message{m}, results...)
}

func (s *inspectSample) call(v value) call {
	c := call{v.get("id").str(), v.get("function").str(), v.get("arguments").text()}
	if !v.get("arguments").isObject() || !strings.Contains(c.arguments, "://") {
		return c
	}
	var resolved []string
	tokens := jsonlite.Tokenize(c.arguments)
	for token, ok := tokens.Next(); ok; token, ok = tokens.Next() {
		if token[0] == '"' {
			if content := s.attachment(token[1 : len(token)-1]); content.exists() {
				if s.quoted[token] == "" {
					s.quoted[token] = frozen(content.appendCanonical(nil))
				}
				token = s.quoted[token]
			}
		}
		resolved = append(resolved, token)
	}
	if s.err == nil {
		c.arguments = strings.Join(resolved, "")
	}
	return c
}

// content is the text of a message or a result, without its images and the like.
func (s *inspectSample) content(v value) string {
	if v.get("type").exists() {
		return s.text(v.get("text"))
	} else if !v.isArray() {
		return s.text(v)
	}
	var texts []string
	for _, part := range v.elements() {
		texts = append(texts, s.text(part.get("text")))
	}
	if s.err != nil {
		return ""
	}
	return joinTexts(texts)
}

func (s *inspectSample) text(v value) string {
	text := v.text()
	if content := s.attachment(text); content.exists() {
		return content.text()
	}
	return text
}

// attachment returns what a reference stands for, or nothing if text is none.
func (s *inspectSample) attachment(text string) value {
	for _, scheme := range []string{"attachment://", "tc://"} {
		if key, ok := strings.CutPrefix(text, scheme); ok && s.spend(len(s.attachments[key].raw())) {
			return s.attachments[key]
		}
	}
	return value{}
}

// spend reports whether the sample's references may stand for n more bytes.
func (s *inspectSample) spend(n int) bool {
	if s.resolved += n; s.resolved > maxTrial {
		s.err = errTrialSize
	}
	return s.err == nil
}
