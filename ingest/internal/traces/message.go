package traces

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The roles that are more than a label.
const (
	roleAssistant = "assistant"
	roleTool      = "tool"
)

// message is what the chat formats have in common: one thing said, or one result.
type message struct {
	role, text string

	// of an assistant
	reasoning string
	calls     []call
	// unread is set if a part of it is of an unknown kind.
	unread bool

	// of a tool
	callID, tool string
	isError      *bool
}

// call is one use of a tool. Its result is a message of its own.
type call struct{ id, tool, arguments string }

func (m *message) instructs() bool { return m.role == "system" || m.role == "developer" }

// These follow "message 3" in the reason of a Reject.
var (
	errNoRole      = errors.New("has no role")
	errUnknownRole = errors.New("has a role that is none of system, developer, user, assistant, tool and function")
	errNoName      = errors.New("has a call with no name")
	errForeignCall = errors.New("has a call or a result in a form that this format does not have")
	errForeignText = errors.New("has a part of the type text whose text is not where this format has it")
)

// isMessage tells an element of a conversation from a record.
func isMessage(v value) bool {
	return v.get("role").isString() && !v.get("messages").exists() && !v.get("usage").exists() || isItem(v)
}

func roleOf(v value) (string, error) {
	switch role := strings.ToLower(v.get("role").str()); role {
	case "":
		return "", errNoRole
	case "function":
		return roleTool, nil
	case "system", "developer", "user", roleAssistant, roleTool:
		return role, nil
	}
	return "", errUnknownRole
}

// transcript collects messages from formats that give a reply in pieces.
type transcript struct {
	messages []message
	// replying is set while pieces join the last message.
	replying bool
	// unread is set once an element of an unknown kind has been passed over.
	unread bool
	// The pieces of its text and reasoning, joined once so that many take no more than linear time.
	text, reasoning []string
}

func (t *transcript) add(m message) {
	t.endReply()
	t.messages = append(t.messages, m)
}

func (t *transcript) reply() *message {
	if !t.replying {
		t.messages, t.replying = append(t.messages, message{role: roleAssistant}), true
	}
	return &t.messages[len(t.messages)-1]
}

func (t *transcript) say(text string) {
	t.reply()
	t.text = append(t.text, text)
}

func (t *transcript) think(reasoning string) {
	if t.reply(); reasoning != "" {
		t.reasoning = append(t.reasoning, reasoning)
	}
}

func (t *transcript) call(c call) error {
	if c.tool == "" {
		return errNoName
	}
	reply := t.reply()
	reply.calls = append(reply.calls, c)
	return nil
}

func (t *transcript) endReply() {
	if t.replying {
		reply := t.reply()
		reply.text, reply.reasoning = strings.Join(t.text, ""), strings.Join(t.reasoning, "\n")
		t.text, t.reasoning, t.replying = t.text[:0], t.reasoning[:0], false
	}
}

// transcribe reads each element of list with read.
func transcribe(list value, read func(*transcript, value) error) ([]message, error) {
	t := transcript{messages: make([]message, 0, min(list.length(), 1024))}
	for i, v := range list.elements() {
		if err := read(&t, v); err != nil {
			return nil, fmt.Errorf("message %d %w", i+1, err)
		}
	}
	if t.endReply(); t.unread && len(t.messages) > 0 {
		t.messages[0].unread = true
	}
	return t.messages, nil
}

// mediaParts are the types of content that is not text. Each is kept as its type in brackets.
var mediaParts = []string{"image", "image_url", "input_image", "input_audio", "file", "input_file", "document", "computer_screenshot"}

// contentText is a string, the text of a list of parts, or any other content as JSON.
func contentText(content value) string {
	if content.isString() {
		return content.str()
	}
	if text, ok := partText(content); ok {
		return text
	}
	texts, areParts := []string(nil), content.isArray() && content.length() == 0
	for _, part := range content.elements() {
		text, ok := partText(part)
		if !ok {
			text = part.text()
		}
		texts, areParts = append(texts, text), areParts || ok
	}
	if !areParts {
		return content.text()
	}
	return strings.Join(texts, "\n")
}

func partText(part value) (string, bool) {
	switch kind := part.get("type").str(); {
	case (kind == "text" || strings.HasSuffix(kind, "_text")) && part.get("text").isString():
		return part.get("text").str(), true
	case kind == "refusal":
		return part.get("refusal").str(), true
	case slices.Contains(mediaParts, kind) && part.first("source", "image_url", "input_audio", "file", "file_id", "file_data", "file_url").exists():
		return "[" + kind + "]", true
	}
	return "", false
}

// looksLikeCall reports whether a part that a format does not know is another's call or result, which must not pass as text.
func looksLikeCall(part value) bool {
	kind := strings.ToLower(part.get("type").str())
	return strings.Contains(kind, "tool") || strings.Contains(kind, "function") ||
		part.first("toolUse", "toolResult", "functionCall", "functionResponse").exists()
}

// hidesCall reports whether a member of a reply is named for calls and has some, as within LangChain's additional_kwargs.
func hidesCall(v value, depth int) bool {
	for key, member := range v.members() {
		if key == "content" || member.length() == 0 && !member.isObject() {
			continue
		}
		key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
		named := strings.HasSuffix(key, "toolcalls") || strings.HasSuffix(key, "toolcall") || strings.HasSuffix(key, "functioncall") || strings.HasSuffix(key, "tooluse")
		if named && (member.isArray() || member.first("name", "function", "toolName").text() != "") || depth > 0 && hidesCall(member, depth-1) {
			return true
		}
	}
	return false
}

// say adds a message's events.
func (b *builder) say(m *message) {
	switch m.role {
	case roleAssistant:
		b.reply(m.text).Reasoning = m.reasoning
		for _, c := range m.calls {
			b.call(c.id, c.tool, c.arguments)
		}
	case roleTool:
		b.result(m.callID, m.tool, m.text, m.isError)
	default:
		b.message(m.role, m.text)
	}
}

// reserve makes room for the events of messages.
func (b *builder) reserve(messages []message) {
	size := 0
	for i := range messages {
		if size += len(messages[i].calls); messages[i].role != roleTool {
			size++
		}
	}
	b.events = slices.Grow(b.events, size)
}

// build makes the events of a whole conversation.
func build(messages []message) *builder {
	b := &builder{}
	b.reserve(messages)
	for i := range messages {
		b.say(&messages[i])
	}
	return b
}

// silentParts are the kinds of part in a reply that hold neither its text nor a call.
var silentParts = []string{"redacted_thinking", "reasoning_content", "audio", "output_audio", "container_upload", "compaction", "step-start"}

// sayPart adds one part of a reply that is no call.
func sayPart(t *transcript, part value) error {
	text, isText := partText(part)
	switch kind := part.get("type").str(); {
	case isText:
		t.say(text)
	case kind == "thinking" || kind == "reasoning":
		t.think(contentText(part.first("thinking", "text")))
	case part.isString():
		t.say(part.str())
	case kind == "text" && (part.get("text").exists() || part.first("value", "content").exists()):
		return errForeignText
	default:
		t.say(part.get("text").str())
		if kind != "text" && !part.get("text").exists() && part.exists() && !slices.Contains(silentParts, kind) && !slices.Contains(mediaParts, kind) {
			t.reply().unread = true
		}
	}
	return nil
}
