package textcall

import "strings"

// thinkingTags are what model families put around their reasoning.
var thinkingTags = []struct {
	open, close string
	sharedClose bool // close ends other things too, so it means nothing without open
}{
	{open: "<think>", close: "</think>"},
	{open: "<thinking>", close: "</thinking>"},
	{open: "<thought>", close: "</thought>"},
	{open: "<seed:think>", close: "</seed:think>"},
	{open: "<mm:think>", close: "</mm:think>"},
	{open: "[THINK]", close: "[/THINK]"},
	{open: "◁think▷", close: "◁/think▷"},
	{open: "<|START_THINKING|>", close: "<|END_THINKING|>"},
	{open: "<|inner_prefix|>", close: "<|inner_suffix|>"},
	{open: "<|channel>thought", close: "<channel|>"},
	{open: "<|open|>think<|sep|>", close: "<|close|>think<|sep|>"},
	{open: "<|plamo:begin_think:plamo|>", close: "<|plamo:end_think:plamo|>"},
	{open: "<|channel|>analysis<|message|>", close: "<|end|>", sharedClose: true},
	{open: "to=self<|message|>", close: "<|eom|>", sharedClose: true},
}

// SplitThinking takes the reasoning out of a reply. Some templates write the opening tag themselves, and some replies never close it.
func SplitThinking(content string) (text, thoughts string) {
	content = strings.TrimSpace(content)
	if !strings.Contains(content, "<") && !strings.Contains(content, "[") && !strings.Contains(content, "◁") {
		return content, ""
	}
	for _, tags := range thinkingTags {
		before, after, closed := strings.Cut(content, tags.close)
		if !closed && !strings.HasPrefix(content, tags.open) {
			continue
		}
		said, thought, opened := strings.Cut(before, tags.open)
		if !opened {
			said, thought = "", before
		}
		quoted := strings.HasSuffix(said, "`") || strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
		_, call, _ := cutAtTag(said, tag.opensCall)
		if inArguments := call.name != "" || strings.HasPrefix(said, "{"); !quoted && !inArguments && (opened || !tags.sharedClose) {
			return strings.TrimSpace(said + after), strings.TrimSpace(thought)
		}
	}
	return content, ""
}

// OpenThought returns the tags of the reasoning that a text has opened and not closed, or "" for both.
func OpenThought(text string) (opening, closing string) {
	for _, tags := range thinkingTags {
		if at := strings.LastIndex(text, tags.open); at >= 0 && !strings.Contains(text[at:], tags.close) {
			return tags.open, tags.close
		}
	}
	return "", ""
}
