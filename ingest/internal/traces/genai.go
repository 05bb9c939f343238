package traces

import (
	"cmp"
	"fmt"
	"strings"
)

// genAIMessages reads a request or its reply in whichever generation of the GenAI convention the span has.
// key is the present attribute, and older the one that came before it.
func genAIMessages(s *span, key, older, role string) ([]message, error) {
	list := s.attributes.first(key, older)
	for _, e := range s.events {
		list = firstValue(list, e.attributes.first(key, older))
	}
	var messages []message
	switch list = structured(list); {
	case list.isArray():
		for _, v := range list.elements() {
			messages = appendGenAI(messages, cmp.Or(v.get("role").str(), role), v.first)
		}
	case list.isObject():
		messages = appendGenAI(messages, cmp.Or(list.get("role").str(), role), list.first)
	case list.str() != "" && isOpener(list.str()[0]):
		return nil, fmt.Errorf("has a %s that is not valid JSON; if it was cut short, raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", key)
	case list.str() != "":
		messages = []message{{role: role, text: list.str()}}
	}
	if messages == nil {
		messages = indexedMessages(s.attributes.list(older), role)
	}
	if messages == nil {
		messages = eventMessages(s.events, role == roleAssistant)
	}
	return messages, nil
}

// appendGenAI reads a message of parts, or one in a provider's own shape. The results in it become messages of their own.
func appendGenAI(messages []message, role string, field func(...string) value) []message {
	m := message{role: spanRole(role)}
	var texts, thoughts []string
	var results []message
	content := field("parts", "content")
	if opened := structured(content); m.role != roleTool && hasParts(opened) || opened.at(0).get("toolResult").exists() {
		content = opened
	}
	if !hasParts(content) && (m.role == roleTool || !content.isArray()) {
		texts, content = []string{content.text()}, value{}
	}
	for _, part := range content.elements() {
		// Strands writes Bedrock's blocks, which are named by their one key.
		switch kind, use, result := part.get("type").str(), part.get("toolUse"), part.get("toolResult"); {
		case kind == "tool_call" || kind == "tool_use" || kind == "server_tool_call" || use.exists():
			use = firstValue(use, part)
			m.calls = append(m.calls, call{use.first("id", "toolUseId").text(), use.get("name").str(), use.first("arguments", "input", "server_tool_call").text()})
		case kind == "tool_call_response" || kind == "tool_result" || kind == "server_tool_call_response" || result.exists():
			result = firstValue(result, part)
			told := message{role: roleTool, callID: result.first("id", "tool_use_id", "toolUseId").text(), tool: result.get("name").str(),
				text: partsText(result.first("response", "result", "content", "server_tool_call_response")), isError: result.get("is_error").boolean()}
			if status := result.get("status"); status.isString() {
				told.isError = new(status.str() == "error")
			}
			results = append(results, told)
		case kind == "reasoning" || kind == "thinking":
			thoughts = append(thoughts, part.first("content", "thinking").str())
		case kind == "text" || kind == "" || kind == "input_text" || kind == "output_text" || kind == "refusal":
			texts = append(texts, firstValue(part.first("content", "text"), part).str())
			m.unread = m.unread || part.first("value", "functionCall", "function_call").exists()
		case looksLikeCall(part):
			m.unread = true
		}
	}
	for _, c := range structured(field("tool_calls")).elements() {
		function := firstValue(c.get("function"), c)
		m.calls = append(m.calls, call{c.get("id").text(), function.get("name").str(), function.get("arguments").text()})
	}
	m.unread = m.unread || m.calls == nil && hidesCall(structured(field("additional_kwargs")), 0)
	m.text, m.reasoning = joinTexts(texts), joinTexts(thoughts)
	if m.role == roleAssistant {
		return append(append(messages, m), results...)
	}
	if m.calls = nil; m.role == roleTool {
		m.callID, m.tool = field("tool_call_id", "id").text(), field("name").str()
	}
	if messages = append(messages, results...); results == nil || m.text != "" && m.role != roleTool {
		messages = append(messages, m)
	}
	return messages
}

func hasParts(list value) bool {
	for _, v := range list.elements() {
		if isPart(v) {
			return true
		}
	}
	return false
}

// isPart tells a part of a message from a tool's own JSON.
func isPart(v value) bool {
	switch v.get("type").str() {
	case "":
		return v.first("toolUse", "toolResult", "reasoningContent").isObject() || v.get("text").isString() && v.node.Len() == 1
	case "text", "tool_call", "tool_call_response", "tool_use", "tool_result", "reasoning", "thinking":
		return true
	}
	return false
}

// partsText is the text of a result, which may be a list of text parts.
func partsText(v value) string {
	var texts []string
	for _, part := range v.elements() {
		text := part.first("text", "content")
		if !isPart(part) || !text.isString() {
			return v.text()
		}
		texts = append(texts, text.str())
	}
	if texts == nil {
		return v.text()
	}
	return joinTexts(texts)
}

func spanRole(role string) string {
	switch role = strings.ToLower(role); role {
	case "human":
		return "user"
	case "ai", "model", "bot":
		return roleAssistant
	case "function":
		return roleTool
	}
	return role
}

// indexedMessages reads gen_ai.prompt.N or gen_ai.completion.N.
func indexedMessages(list []attributes, role string) []message {
	var messages []message
	for _, a := range list {
		if !a.first("role", "content").exists() && a.list("tool_calls") == nil {
			continue // such as a finish reason alone
		}
		first := len(messages)
		messages = appendGenAI(messages, cmp.Or(a.text("role"), role), a.first)
		if m := &messages[first]; m.role == roleAssistant && m.calls == nil {
			for _, c := range a.list("tool_calls") {
				m.calls = append(m.calls, call{c.text("id"), c.text("name", "function.name"), c.text("arguments", "function.arguments")})
			}
			if name := a.text("function_call.name"); name != "" {
				m.calls = append(m.calls, call{"", name, a.text("function_call.arguments")})
			}
		}
	}
	return messages
}

// eventMessages reads the events gen_ai.ROLE.message, or else the first gen_ai.choice.
func eventMessages(events []spanEvent, choice bool) []message {
	var messages []message
	for _, e := range events {
		field := e.attributes.first
		if body := structured(field("gen_ai.event.content")); body.isObject() {
			field = body.first
		}
		name, ours := strings.CutPrefix(e.name, "gen_ai.")
		if role, ok := strings.CutSuffix(name, ".message"); ours && ok && !choice {
			messages = appendGenAI(messages, role, field)
		} else if ours && name == "choice" && choice {
			said := field("message", "message.content")
			if opened := structured(said); opened.first("role", "content", "tool_calls").exists() {
				field = opened.first
			}
			return appendGenAI(nil, roleAssistant, func(keys ...string) value {
				if found := field(keys...); found.exists() || keys[0] != "parts" || structured(said).first("role", "tool_calls").exists() {
					return found
				}
				return said
			})
		}
	}
	return messages
}
