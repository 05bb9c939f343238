package llm

import (
	_ "embed"
	"encoding/json"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/textcall"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// The wording for tools_as: prompt. Above its --- line is the system prompt's part; below, a result's message.
//
//go:embed prompt.txt
var promptWording string

// PromptDigest identifies that wording, which is part of a trial's fingerprint.
func PromptDigest() string { return digest.Of(promptWording) }

func wording() (listing, result string) {
	listing, result, _ = strings.Cut(strings.TrimSpace(promptWording), "\n---\n")
	return listing, result
}

func promptListing(tools []tool.Tool) string {
	lines := make([]string, len(tools))
	for i, t := range tools {
		lines[i] = tree.Compact(functionOf(t))
	}
	listing, _ := wording()
	return strings.Replace(listing, "{tools}", strings.Join(lines, "\n"), 1)
}

// ResultsMessage is how results reach a model whose tools are in its prompt.
func ResultsMessage(calls []Call, results []string) string {
	_, template := wording()
	parts := make([]string, len(calls))
	for i, call := range calls {
		parts[i] = strings.NewReplacer("{tool}", call.Name, "{result}", results[i]).Replace(template)
	}
	return strings.Join(parts, "\n\n")
}

// heldReply is the shape that the reply schema allows.
type heldReply struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Answer    *string         `json:"answer,omitempty"`
}

// readHeldReply reports whether text has that shape, and returns its call if it is not an answer.
func readHeldReply(text string) (calls []Call, held bool) {
	var reply heldReply
	if json.Unmarshal([]byte(text), &reply) != nil {
		return nil, false
	}
	if reply.Tool != "" {
		return []Call{{RawName: reply.Tool, Arguments: textcall.ArgumentText(reply.Arguments)}}, true
	}
	return nil, reply.Answer != nil
}

// AnswerText is the answer in the content of a last reply, taken out of its JSON if the tools were in the prompt.
func AnswerText(content string, inPrompt bool) string {
	var reply heldReply
	if inPrompt && json.Unmarshal([]byte(content), &reply) == nil && reply.Answer != nil {
		return *reply.Answer
	}
	return content
}

// heldText is a reply as it goes back into the history.
func heldText(reply Reply) string {
	if reply.Content != "" {
		return reply.Content
	}
	// The server took the calls out of the text by itself.
	lines := make([]string, len(reply.Calls))
	for i, call := range reply.Calls {
		lines[i] = tree.Compact(heldReply{Tool: call.Name, Arguments: json.RawMessage(tree.Raw(call.Arguments).Node().Raw())})
	}
	return strings.Join(lines, "\n")
}
