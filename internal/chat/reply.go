package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"toolcanary/internal/event"
)

// Reply is what a model did in one turn: it made calls, or it ended the conversation.
type Reply struct {
	Response
	// Content is the text as the model wrote it, without its reasoning.
	Content   string
	Reasoning string
	Calls     []Call
	// Ending is set exactly when there are no calls.
	Ending event.Ending
}

// Call is one tool call.
type Call struct {
	ID string
	// Name is RawName without the prefixes and suffixes that chat templates leak.
	Name, RawName string
	// Arguments is "{}" when there were none, and need not be JSON.
	Arguments string
	// Salvaged marks a call that the server left in the text.
	Salvaged bool
}

type wireFunction struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type wireMessage struct {
	Content          json.RawMessage `json:"content"`
	Refusal          string          `json:"refusal"`
	ReasoningContent string          `json:"reasoning_content"`
	Reasoning        string          `json:"reasoning"`
	ToolCalls        []struct {
		ID       string       `json:"id"`
		Function wireFunction `json:"function"`
	} `json:"tool_calls"`
	FunctionCall *wireFunction `json:"function_call"`
}

// Read finds the calls or the ending in a response. It trusts the message over finish_reason, except for a cut.
func (t *Toolbox) Read(response Response) Reply {
	var message wireMessage
	_ = json.Unmarshal(response.Message, &message) // a field of the wrong type is left empty, and the rest is read
	text, thoughts := contentText(message.Content)
	text, inline := splitThinking(cmp.Or(text, message.Refusal))
	reply := Reply{Response: response, Content: text, Reasoning: cmp.Or(message.ReasoningContent, message.Reasoning, thoughts, inline)}
	if response.FinishReason == "length" {
		reply.Ending = event.EndedCutOff
		return reply
	}
	for _, call := range message.ToolCalls {
		reply.Calls = append(reply.Calls, Call{ID: call.ID, RawName: call.Function.Name, Arguments: argumentText(call.Function.Arguments)})
	}
	if old := message.FunctionCall; old != nil && reply.Calls == nil {
		reply.Calls = []Call{{RawName: old.Name, Arguments: argumentText(old.Arguments)}}
	}
	tried := reply.Calls != nil
	if !tried {
		reply.Calls, tried = t.callsInText(text)
	}
	for i := range reply.Calls {
		reply.Calls[i].Name = t.cleanName(reply.Calls[i].RawName)
	}
	if slices.ContainsFunc(reply.Calls, func(c Call) bool { return c.Name != "" }) {
		return reply
	}
	if reply.Calls, reply.Ending = nil, event.EndedAnswer; tried || text == "" {
		reply.Ending = event.EndedFormatFailure
	}
	return reply
}

// contentText reads content that is a string, null, or a list of parts.
func contentText(content json.RawMessage) (text, thoughts string) {
	if json.Unmarshal(content, &text) == nil {
		return text, ""
	}
	var parts []struct {
		Type     string          `json:"type"`
		Text     string          `json:"text"`
		Thinking json.RawMessage `json:"thinking"`
	}
	_ = json.Unmarshal(content, &parts) // anything else has no text
	var said, thought strings.Builder
	for _, part := range parts {
		if part.Type == "thinking" || part.Type == "reasoning" {
			nested, _ := contentText(part.Thinking)
			thought.WriteString(part.Text + nested)
		} else {
			said.WriteString(part.Text)
		}
	}
	return said.String(), thought.String()
}

// splitThinking takes out <think> text. Some templates write the opening tag themselves, and some replies never close it.
func splitThinking(content string) (text, thoughts string) {
	before, after, closed := strings.Cut(content, "</think>")
	said, thought, opened := strings.Cut(before, "<think>")
	if closed && !opened {
		said, thought = "", before
	}
	return strings.TrimSpace(said + after), strings.TrimSpace(thought)
}

// argumentText reads arguments that are a string of JSON, an object, or absent.
func argumentText(arguments json.RawMessage) string {
	text := string(arguments)
	_ = json.Unmarshal(arguments, &text) // only a string needs unwrapping
	if text = strings.TrimSpace(text); text == "" || text == "null" {
		return "{}"
	}
	return text
}

func (t *Toolbox) cleanName(raw string) string {
	if t.offered[raw] {
		return raw
	}
	name, _, _ := strings.Cut(raw, "<|")
	return strings.TrimPrefix(strings.TrimSpace(name), "functions.")
}
