package foreign

import (
	"fmt"
	"strings"
)

// chatMessages reads the messages of OpenAI's Chat Completions.
func chatMessages(list value) ([]message, error) {
	messages := make([]message, 0, list.length())
	for i, v := range list.elements() {
		m, err := chatMessage(v)
		if err != nil {
			return nil, fmt.Errorf("message %d %w", i+1, err)
		}
		messages = append(messages, m)
	}
	return messages, nil
}

func chatMessage(v value) (message, error) {
	m := message{role: strings.ToLower(v.get("role").str()), text: v.get("content").text()}
	switch m.role {
	case "":
		return m, fmt.Errorf("has no role")
	case "tool":
		m.callID, m.tool = v.get("tool_call_id").text(), v.get("name").str()
	case "assistant":
		for _, c := range v.get("tool_calls").elements() {
			function := c.get("function")
			m.calls = append(m.calls, call{c.get("id").text(), function.get("name").str(), function.get("arguments").text()})
		}
	}
	return m, nil
}
