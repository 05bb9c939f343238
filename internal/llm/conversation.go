package llm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// Conversation is the growing history of one trial. Each message is encoded
// once, so every request repeats the one before it byte for byte.
type Conversation struct {
	tools     *Toolbox
	messages  []byte
	callIDs   map[string]int // each id's place among them
	maxTokens int
	systemEnd int // where the opening system message ends

	// What Ollama could drop, which is any message but the system's and the last.
	openingEnd           int // where the text of the oldest such message ends
	longestEarlier, last int // in bytes
}

// Begin starts an empty conversation.
func (t *Toolbox) Begin() *Conversation { return &Conversation{tools: t} }

type textMessage struct {
	Role    string `json:"role"`
	CallID  string `json:"tool_call_id,omitempty"`
	Content string `json:"content"`
}

// Say adds a plain message.
func (c *Conversation) Say(role, content string) {
	opens := len(c.messages) == 0
	c.add(tree.Compact(textMessage{Role: role, Content: content}))
	if role == "system" {
		if opens {
			c.systemEnd = len(c.messages)
		}
		c.last = 0
	} else if c.openingEnd == 0 {
		c.openingEnd = len(c.messages) - len(`"}`)
	}
}

// Recall adds an earlier message of a case, which may be a whole call with its result.
func (c *Conversation) Recall(earlier suite.Message) {
	if earlier.Role != suite.RoleTool {
		c.Say(string(earlier.Role), earlier.Content)
		return
	}
	c.Answer(Reply{Calls: []Call{{Name: earlier.Tool, Arguments: cmp.Or(string(earlier.Args), "{}")}}}, []string{earlier.Content})
}

// Offer changes the tools from the next request on. system replaces the system message where that lists them.
func (c *Conversation) Offer(tools *Toolbox, system string) {
	if c.tools = tools; tools.inPrompt {
		message := tree.Compact(textMessage{Role: "system", Content: system})
		c.messages = slices.Concat([]byte(message), c.messages[c.systemEnd:])
		c.openingEnd, c.systemEnd = c.openingEnd+len(message)-c.systemEnd, len(message)
	}
}

// KeepShort caps the replies of a conversation that is not a trial, where the server is known to take a cap.
func (c *Conversation) KeepShort(tokens int) { c.maxTokens = tokens }

func (c *Conversation) add(message string) {
	if len(c.messages) > 0 {
		c.messages = append(c.messages, ',')
	}
	c.messages = append(c.messages, message...)
	c.longestEarlier, c.last = max(c.longestEarlier, c.last), len(message)
}

// Bytes is the size of the tools and the messages, as the model is given them.
func (c *Conversation) Bytes() int {
	if c.tools.inPrompt {
		return len(c.messages) // the system message lists the tools
	}
	return len(c.tools.fields) + len(c.messages)
}

// GuessTokens is on the high side of what most tokenizers make of Bytes.
func (c *Conversation) GuessTokens() int { return c.Bytes() / 3 }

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
		reply.sound = reply.sound && ids[i] == call.ID
	}
	c.add(echo(reply, ids))
	for i, result := range results {
		c.add(tree.Compact(textMessage{Role: "tool", CallID: ids[i], Content: result}))
	}
}

// echo is the assistant's message as it goes back, made from its raw JSON since some
// servers need fields of their own. It has one spelling however the reply was
// escaped, so that a reply read from a journal leads to the same next request.
func echo(reply Reply, ids []string) string {
	var compact bytes.Buffer
	if reply.sound && !slices.ContainsFunc(needsRewriting, func(text []byte) bool { return bytes.Contains(reply.Message, text) }) &&
		json.Compact(&compact, reply.Message) == nil {
		return compact.String() // the same bytes as mend gives, several times sooner
	}
	return string(mend(reply, ids).Raw())
}

var needsRewriting = [][]byte{[]byte(`\u`), []byte(`\/`), []byte("\u2028"), []byte("\u2029"), []byte(`"function_call"`)}

// mend changes only what a server would refuse.
func mend(reply Reply, ids []string) *tree.Node {
	message := objectOrNew(tree.Raw(reply.Message).Node()).Set("role", tree.NewString("assistant"))
	message.Delete("function_call")
	written := message.Get("tool_calls").Elements()
	if reply.Calls[len(reply.Calls)-1].Salvaged {
		message.Set("content", tree.NewString("")) // or the template would show the call twice
	}
	calls := tree.NewList()
	for i, call := range reply.Calls {
		entry := tree.NewObject()
		if i < len(written) && !call.Salvaged {
			entry = objectOrNew(written[i])
		}
		arguments := call.Arguments
		if !isObject(arguments) {
			arguments = "{}"
		}
		name := call.Name
		if !tool.LegalName(name) {
			name = tool.WireNames([]string{"_" + name})["_"+name]
		}
		function := objectOrNew(entry.Get("function")).Set("name", tree.NewString(name)).Set("arguments", tree.NewString(arguments))
		calls.Items = append(calls.Items, entry.Set("id", tree.NewString(ids[i])).Set("type", tree.NewString("function")).Set("function", function))
	}
	return message.Set("tool_calls", calls)
}

func objectOrNew(n *tree.Node) *tree.Node {
	if n.Is(tree.Object) {
		return n
	}
	return tree.NewObject()
}
