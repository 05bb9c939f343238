package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"toolcanary/internal/doc"
	"toolcanary/internal/tool"
)

// Conversation is the growing history of one trial. Each message is encoded
// once, so every request repeats the one before it byte for byte.
type Conversation struct {
	tools    *Toolbox
	messages []byte
	callIDs  map[string]bool
}

// Begin starts an empty conversation.
func (t *Toolbox) Begin() *Conversation { return &Conversation{tools: t, callIDs: map[string]bool{}} }

type textMessage struct {
	Role    string `json:"role"`
	CallID  string `json:"tool_call_id,omitempty"`
	Content string `json:"content"`
}

// Say adds a plain message.
func (c *Conversation) Say(role, content string) {
	c.add(doc.Compact(textMessage{Role: role, Content: content}))
}

func (c *Conversation) add(message string) {
	if len(c.messages) > 0 {
		c.messages = append(c.messages, ',')
	}
	c.messages = append(c.messages, message...)
}

func (c *Conversation) body(start string) []byte {
	return slices.Concat([]byte(start), []byte(c.tools.fields), []byte(`,"messages":[`), c.messages, []byte("]}"))
}

// Bytes is the size of the tools and the messages, as the model is given them.
func (c *Conversation) Bytes() int {
	if c.tools.inPrompt {
		return len(c.messages) // the system message lists the tools
	}
	return len(c.tools.fields) + len(c.messages)
}

// Digest is a SHA-256 of all that the next request holds besides the model's own fields.
func (c *Conversation) Digest() string {
	hash := sha256.New()
	hash.Write(c.tools.digest())
	hash.Write(c.messages)
	return hex.EncodeToString(hash.Sum(nil))
}

// Answer adds a reply that made calls, and the result of each.
func (c *Conversation) Answer(reply Reply, results []string) {
	if c.tools.inPrompt {
		c.Say("assistant", heldText(reply))
		c.Say("user", ResultsMessage(reply.Calls, results))
		return
	}
	ids := make([]string, len(reply.Calls))
	for i, call := range reply.Calls {
		ids[i] = c.uniqueID(call.ID)
	}
	c.add(string(echo(reply, ids).Raw()))
	for i, result := range results {
		c.add(doc.Compact(textMessage{Role: "tool", CallID: ids[i], Content: result}))
	}
}

// uniqueID replaces an empty or repeated id with nine letters and digits, the only form that Mistral takes.
func (c *Conversation) uniqueID(id string) string {
	for n := len(c.callIDs) + 1; id == "" || c.callIDs[id]; n++ {
		id = fmt.Sprintf("call%05d", n)
	}
	c.callIDs[id] = true
	return id
}

// echo rebuilds the assistant's message from its raw JSON, since some servers
// need fields of their own back. Only what a server would refuse is mended.
func echo(reply Reply, ids []string) *doc.Node {
	message := objectOrNew(doc.Raw(reply.Message).Node()).Set("role", doc.NewString("assistant"))
	message.Delete("function_call")
	written := message.Get("tool_calls").Elements()
	if reply.Calls[0].Salvaged {
		message.Set("content", doc.NewString("")) // or the template would show the call twice
	}
	calls := doc.NewList()
	for i, call := range reply.Calls {
		entry := doc.NewObject()
		if len(written) == len(reply.Calls) {
			entry = objectOrNew(written[i])
		}
		arguments := call.Arguments
		if !doc.Raw(arguments).Node().Is(doc.Object) {
			arguments = "{}"
		}
		name := call.Name
		if !tool.LegalName(name) {
			name = tool.WireNames([]string{"_" + name})["_"+name]
		}
		function := objectOrNew(entry.Get("function")).Set("name", doc.NewString(name)).Set("arguments", doc.NewString(arguments))
		calls.Items = append(calls.Items, entry.Set("id", doc.NewString(ids[i])).Set("type", doc.NewString("function")).Set("function", function))
	}
	return message.Set("tool_calls", calls)
}

func objectOrNew(n *doc.Node) *doc.Node {
	if n.Is(doc.Object) {
		return n
	}
	return doc.NewObject()
}
