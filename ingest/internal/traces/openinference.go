package traces

import "cmp"

const openInferenceKind = "openinference.span.kind"

// openInferenceMessages reads llm.input_messages or llm.output_messages.
func openInferenceMessages(list []attributes, role string) []message {
	var messages []message
	for _, a := range list {
		m := message{role: spanRole(cmp.Or(a.text("message.role"), role))}
		var texts, thoughts []string
		for _, part := range append(a.list("message.content"), a.list("message.contents")...) {
			if text := part.text("message_content.text", ""); part.text("message_content.type") == "reasoning" {
				thoughts = append(thoughts, text)
			} else {
				texts = append(texts, text)
			}
		}
		m.text, m.reasoning = cmp.Or(a.text("message.content"), joinTexts(texts)), joinTexts(thoughts)
		// Anthropic's results stand in a message of the user.
		if id := a.text("message.tool_call_id"); m.role == roleTool || m.role == "user" && id != "" {
			m.role, m.callID, m.tool = roleTool, id, a.text("message.name")
		}
		if m.role == roleAssistant {
			for _, c := range a.list("message.tool_calls") {
				m.calls = append(m.calls, call{c.text("tool_call.id"), c.text("tool_call.function.name"), c.text("tool_call.function.arguments")})
			}
			if name := a.text("message.function_call_name"); name != "" && m.calls == nil {
				m.calls = []call{{"", name, a.text("message.function_call_arguments_json")}}
			}
		}
		messages = append(messages, m)
	}
	return messages
}

// plainMessage reads input.value or output.value, unless it is a framework's own JSON.
func plainMessage(v value, role string) []message {
	if text := v.str(); text != "" && !isOpener(text[0]) {
		return []message{{role: role, text: text}}
	}
	return nil
}

// unwrapToolMessage takes the result out of a LangChain ToolMessage, which is what its tool spans give as their output.
func (t *toolRun) unwrapToolMessage(output value) {
	wrapper := structured(output)
	wrapper = firstValue(wrapper.first("data", "kwargs"), wrapper)
	if !wrapper.get("tool_call_id").isString() || !wrapper.get("content").exists() {
		return
	}
	t.id, t.result = cmp.Or(t.id, wrapper.get("tool_call_id").str()), new(partsText(wrapper.get("content")))
	if wrapper.get("status").str() == "error" {
		t.isError = new(true)
	}
}
