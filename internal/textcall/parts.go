package textcall

import (
	"encoding/json"
	"strings"
)

// SplitThinking takes out <think> text. Some templates write the opening tag themselves, and some replies never close it.
func SplitThinking(content string) (text, thoughts string) {
	before, after, closed := strings.Cut(content, "</think>")
	said, thought, opened := strings.Cut(before, "<think>")
	if closed && !opened {
		said, thought = "", before
	}
	return strings.TrimSpace(said + after), strings.TrimSpace(thought)
}

// ArgumentText reads arguments that are a string of JSON, an object, or absent.
func ArgumentText(arguments json.RawMessage) string {
	text, _ := Unquote(arguments)
	return orNoArguments(text)
}

// Unquote returns the text of a JSON string, and any other value as it is written.
func Unquote(value json.RawMessage) (text string, quoted bool) {
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text, true
	}
	return string(value), false
}

func orNoArguments(text string) string {
	if text = strings.TrimSpace(text); text == "" || text == "null" {
		return "{}"
	}
	return text
}

// CleanName takes off the prefixes and suffixes that chat templates leak into a name.
func (t Tools) CleanName(raw string) string {
	if t.offers(raw) {
		return raw
	}
	name, _, _ := strings.Cut(raw, "<|")
	return strings.TrimPrefix(strings.TrimSpace(name), "functions.")
}
