package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/textcall"
	"toolcanary/internal/util/tree"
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

	sound bool // the message can go back into the history as it came, if its ids can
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
	Role             string          `json:"role"`
	Content          json.RawMessage `json:"content"`
	Refusal          string          `json:"refusal"`
	ReasoningContent string          `json:"reasoning_content"`
	Reasoning        string          `json:"reasoning"`
	ToolCalls        []struct {
		ID       string       `json:"id"`
		Type     string       `json:"type"`
		Function wireFunction `json:"function"`
	} `json:"tool_calls"`
	FunctionCall *wireFunction `json:"function_call"`
}

// Read finds the calls or the ending in a response. Calls stand whatever finish_reason says, unless the reply was cut off.
func (t *Toolbox) Read(response Response) Reply {
	var message wireMessage
	// A field of the wrong type is left empty, and the rest is read.
	misfit, _ := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(response.Message, &message))
	text, thoughts, callPart := contentText(message.Content)
	unreadCall := callPart || misfit != nil && misfit.Field == "tool_calls" && misfit.Value == "object"
	text, inline := textcall.SplitThinking(cmp.Or(text, message.Refusal))
	reply := Reply{Response: response, Content: text, Reasoning: cmp.Or(message.ReasoningContent, message.Reasoning, thoughts, inline)}
	finish := finishEnding(response.FinishReason)
	if finish == event.EndedCutOff {
		reply.Ending = finish
		return reply
	}
	reply.sound = message.Role == "assistant" && len(message.ToolCalls) > 0
	for _, call := range message.ToolCalls {
		written, quoted := textcall.Unquote(call.Function.Arguments)
		arguments := textcall.ArgumentText(call.Function.Arguments)
		reply.sound = reply.sound && call.Type == "function" && t.offers(call.Function.Name) && quoted && arguments == written && isObject(arguments)
		reply.Calls = append(reply.Calls, Call{ID: call.ID, RawName: call.Function.Name, Arguments: arguments})
	}
	if old := message.FunctionCall; old != nil && reply.Calls == nil {
		reply.Calls = []Call{{RawName: old.Name, Arguments: textcall.ArgumentText(old.Arguments)}}
	}
	tried := reply.Calls != nil
	if !tried {
		reply.Calls, tried = t.callsInText(text)
	} else if missed := textcall.ReadMissed(text, t.schemaOf, reply.Calls, t.cleanName); missed != nil {
		reply.Calls, reply.sound = append(reply.Calls, salvaged(missed)...), false
	}
	for i := range reply.Calls {
		reply.Calls[i].Name = t.cleanName(reply.Calls[i])
	}
	if slices.ContainsFunc(reply.Calls, func(c Call) bool { return c.Name != "" }) {
		return reply
	}
	switch reply.Calls = nil; {
	case finish == event.EndedRefused || finish == event.EndedFormatFailure:
		reply.Ending = finish
	case tried || unreadCall || text == "":
		reply.Ending = event.EndedFormatFailure
	default:
		reply.Ending = event.EndedAnswer
	}
	return reply
}

// callsInText finds the calls in a reply that has no others. tried says that the model meant to call.
func (t *Toolbox) callsInText(text string) (calls []Call, tried bool) {
	if t.inPrompt {
		if calls, held := readHeldReply(text); held {
			return calls, calls != nil
		}
		if object := tree.Raw(text).Node(); object.Is(tree.Object) && len(object.Fields) == 0 { // the flat schema allows {}
			return nil, true
		}
	}
	found, tried := textcall.Read(text, t.schemaOf)
	return salvaged(found), tried
}

func salvaged(found []textcall.Call) (calls []Call) {
	for _, call := range found {
		calls = append(calls, Call{RawName: call.RawName, Arguments: call.Arguments, Salvaged: true})
	}
	return calls
}

func (t *Toolbox) cleanName(call Call) string {
	return textcall.Tools(t.schemaOf).CleanName(call.RawName)
}

// contentText reads content that is a string, null, or a list of parts. callPart says that one part is a call in another API's form.
func contentText(content json.RawMessage) (text, thoughts string, callPart bool) {
	if text, quoted := textcall.Unquote(content); quoted {
		return text, "", false
	} else if !strings.HasPrefix(text, "[") {
		return "", "", false
	}
	var parts []struct {
		Type     string          `json:"type"`
		Text     string          `json:"text"`
		Thinking json.RawMessage `json:"thinking"`
	}
	_ = json.Unmarshal(content, &parts) // a part of another shape has no text
	var said, thought strings.Builder
	for _, part := range parts {
		if part.Type == "thinking" || part.Type == "reasoning" {
			nested, _, _ := contentText(part.Thinking)
			thought.WriteString(part.Text + nested)
		} else {
			said.WriteString(part.Text)
			callPart = callPart || part.Type == "tool_use" || part.Type == "tool_call" || part.Type == "function_call"
		}
	}
	return said.String(), thought.String(), callPart
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }
