package spans

import (
	"cmp"

	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/ingest/internal/traces/timeline"
	"toolcanary/ingest/internal/traces/trace"
)

const openInferenceKind = "openinference.span.kind"

// openInferenceMessages reads llm.input_messages or llm.output_messages.
func openInferenceMessages(list []attributes, role string) []trace.Message {
	var messages []trace.Message
	for _, a := range list {
		m := trace.Message{Role: spanRole(cmp.Or(a.text("message.role"), role))}
		var texts, thoughts []string
		for _, part := range append(a.list("message.content"), a.list("message.contents")...) {
			if text := part.text("message_content.text", ""); part.text("message_content.type") == "reasoning" {
				thoughts = append(thoughts, text)
			} else {
				texts = append(texts, text)
			}
		}
		m.Text, m.Reasoning = cmp.Or(a.text("message.content"), trace.JoinTexts(texts)), trace.JoinTexts(thoughts)
		// Anthropic's results stand in a message of the user.
		if id := a.text("message.tool_call_id"); m.Role == trace.RoleTool || m.Role == "user" && id != "" {
			m.Role, m.CallID, m.Tool = trace.RoleTool, id, a.text("message.name")
		}
		if m.Role == trace.RoleAssistant {
			for _, c := range a.list("message.tool_calls") {
				m.Calls = append(m.Calls, trace.Call{ID: c.text("tool_call.id"), Tool: c.text("tool_call.function.name"), Arguments: c.text("tool_call.function.arguments")})
			}
			if name := a.text("message.function_call_name"); name != "" && m.Calls == nil {
				m.Calls = []trace.Call{{ID: "", Tool: name, Arguments: a.text("message.function_call_arguments_json")}}
			}
		}
		messages = append(messages, m)
	}
	return messages
}

// plainMessage reads input.value or output.value, unless it is a framework's own JSON.
func plainMessage(v jsonval.Value, role string) []trace.Message {
	if text := v.Str(); text != "" && !jsonval.IsOpener(text[0]) {
		return []trace.Message{{Role: role, Text: text}}
	}
	return nil
}

// unwrapToolMessage takes the result out of a LangChain ToolMessage, which is what its tool spans give as their output.
func unwrapToolMessage(t *timeline.ToolRun, output jsonval.Value) {
	wrapper := jsonval.Unquoted(output)
	wrapper = jsonval.FirstOf(wrapper.First("data", "kwargs"), wrapper)
	if !wrapper.Get("tool_call_id").IsString() || !wrapper.Get("content").Exists() {
		return
	}
	t.ID, t.Result = cmp.Or(t.ID, wrapper.Get("tool_call_id").Str()), new(partsText(wrapper.Get("content")))
	if wrapper.Get("status").Str() == "error" {
		t.IsError = new(true)
	}
}
