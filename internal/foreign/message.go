package foreign

import (
	"toolcanary/internal/event"
)

// message is what the chat formats have in common: one thing said, or one result.
type message struct {
	role, text string

	// of the role assistant
	reasoning string
	calls     []call

	// of the role tool
	callID, tool string
	isError      *bool
}

// call is one use of a tool. Its result is a message of its own.
type call struct{ id, tool, arguments string }

// isMessage tells an element of a conversation from a record.
func isMessage(v value) bool {
	return v.get("role").isString() && !v.get("messages").exists() && !v.get("usage").exists()
}

// say adds a message's events, and returns the index of the first.
func (b *builder) say(m *message) int {
	first := len(b.events)
	switch m.role {
	case "assistant":
		b.reply(m.text).Reasoning = m.reasoning
		for _, c := range m.calls {
			b.call(c.id, c.tool, c.arguments)
		}
	case "tool":
		b.result(m.callID, m.tool, m.text, m.isError)
	default:
		b.message(m.role, m.text)
	}
	return first
}

// build makes the events of a whole conversation.
func build(messages []message) *builder {
	size := 0
	for i := range messages {
		if size += len(messages[i].calls); messages[i].role != "tool" {
			size++
		}
	}
	b := &builder{events: make([]event.Body, 0, size)}
	for i := range messages {
		b.say(&messages[i])
	}
	return b
}
