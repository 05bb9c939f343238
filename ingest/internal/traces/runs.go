package traces

import "strings"

// interval is when something ran, in nanoseconds of Unix time. 0 is unknown.
type interval struct{ start, end int64 }

// modelRun is one request to a model, as spans and Inspect record it.
type modelRun struct {
	interval
	input []*utterance
	// output is the reply, then the results of any tools that the provider ran. It is nil if it was not recorded.
	output                     []*utterance
	tools                      []string
	definitions                []value // of those tools, where the log has them
	model, servedModel, finish string
	prompt, completion, cached *int64
	// failure is why the request got no reply.
	failure string
}

// toolRun is one execution of a tool.
type toolRun struct {
	interval
	call
	result *string
	// failure is what went wrong. It stands for the result if nothing else records one.
	failure string
	isError *bool
}

// utterance is a message with the hashes by which it is known when a later request repeats it.
type utterance struct {
	message
	// gist leaves out what frameworks and instrumentations word differently. It is 0 for a system prompt or a result.
	gist  hash
	whole hash
}

// utterances joins neighbouring messages of the assistant, since the Responses API gives one reply as several.
func utterances(messages []message) []*utterance {
	var all []*utterance
	for i := 0; i < len(messages); {
		m, next := messages[i], i+1
		for m.role == roleAssistant && next < len(messages) && messages[next].role == roleAssistant {
			next++
		}
		if next > i+1 {
			var texts, thoughts []string
			m.calls, m.unread = nil, missingIn(messages[i:next]) != 0
			for _, part := range messages[i:next] {
				texts, thoughts, m.calls = append(texts, part.text), append(thoughts, part.reasoning), append(m.calls, part.calls...)
			}
			m.text, m.reasoning = joinTexts(texts), joinTexts(thoughts)
		}
		all, i = append(all, utter(m)), next
	}
	return all
}

func utter(m message) *utterance {
	u := &utterance{message: m}
	switch {
	case len(m.calls) > 0:
		for _, c := range m.calls {
			u.gist = u.gist.with(c.id, c.tool).plus(uint64(argumentsKey(c.arguments)))
		}
	case m.role == roleAssistant || m.role == "user":
		u.gist = u.gist.with(m.role, strings.TrimSpace(m.text))
	}
	u.whole = u.gist.with(m.role, m.callID, m.text)
	return u
}

// joinTexts puts each text that is not empty on a line of its own.
func joinTexts(texts []string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}

// gistOf is the gist of a conversation.
func gistOf(conversation ...[]*utterance) hash {
	var h hash
	for _, part := range conversation {
		for _, u := range part {
			if u.gist != 0 {
				h = h.plus(uint64(u.gist))
			}
		}
	}
	return h
}

// lastSaid returns the index of the assistant's last message, or -1.
func lastSaid(conversation []*utterance) int {
	i := len(conversation) - 1
	for i >= 0 && conversation[i].role != roleAssistant {
		i--
	}
	return i
}

// argumentsKey is 0 for arguments that were not recorded.
func argumentsKey(arguments string) hash {
	if arguments == "" {
		return 0
	}
	return argumentsHash(arguments).plus(1)
}
